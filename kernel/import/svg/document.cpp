#include "kernel/import/svg/document.h"

#include <algorithm>

#include "kernel/import/svg/limits.h"
#include "kernel/import/svg/values.h"

namespace karat::svg {
namespace {

constexpr std::string_view kSvgNamespace = "http://www.w3.org/2000/svg";
constexpr std::string_view kXlinkNamespace = "http://www.w3.org/1999/xlink";

Tag tagNamed(std::string_view name) {
  using enum Tag;
  // The commonest come first.
  static constexpr std::pair<std::string_view, Tag> kTags[] = {{"path", Path},
                                                               {"g", Group},
                                                               {"use", Use},
                                                               {"rect", Rect},
                                                               {"circle", Circle},
                                                               {"stop", Stop},
                                                               {"linearGradient", LinearGradient},
                                                               {"radialGradient", RadialGradient},
                                                               {"text", Text},
                                                               {"tspan", TextSpan},
                                                               {"line", Line},
                                                               {"polyline", Polyline},
                                                               {"polygon", Polygon},
                                                               {"ellipse", Ellipse},
                                                               {"svg", Svg},
                                                               {"a", Link},
                                                               {"switch", Switch},
                                                               {"symbol", Symbol},
                                                               {"foreignObject", ForeignObject},
                                                               {"image", Image},
                                                               {"altGlyph", TextSpan},
                                                               {"textPath", TextPath},
                                                               {"style", StyleSheet},
                                                               {"pattern", Pattern},
                                                               {"marker", Marker},
                                                               {"clipPath", ClipPath},
                                                               {"mask", Mask},
                                                               {"filter", Filter},
                                                               {"animate", Animation},
                                                               {"animateColor", Animation},
                                                               {"animateMotion", Animation},
                                                               {"animateTransform", Animation},
                                                               {"set", Animation},
                                                               {"flowRoot", Unsupported},
                                                               {"tref", Unsupported},
                                                               {"meshgradient", Unsupported},
                                                               {"meshGradient", Unsupported},
                                                               {"hatch", Unsupported},
                                                               {"solidcolor", Unsupported},
                                                               {"solidColor", Unsupported},
                                                               {"textArea", Unsupported}};
  const auto* found = std::ranges::find(kTags, name, &std::pair<std::string_view, Tag>::first);
  return found == std::end(kTags) ? Other : found->second;
}

std::string_view prefixOf(std::string_view name) {
  const size_t colon = name.find(':');
  return name.substr(0, colon == std::string_view::npos ? 0 : colon);
}

[[noreturn]] void refuseElementCount() {
  fail(ErrorCode::OverLimit, "it is over the limit of {} elements, or of {} attributes", kMostElements,
       kMostAttributes);
}

// About what the parser will allocate. It is kept from building a tree that is far past the limits.
size_t treeBytes(std::string_view xml) {
  if (xml.size() <= 2 * kMostElements) return 4 * xml.size();
  const auto tags = static_cast<size_t>(std::ranges::count(xml, '<'));
  const auto attributes = static_cast<size_t>(std::ranges::count(xml, '='));
  if (tags > 2 * kMostElements || attributes > kMostAttributes) refuseElementCount();
  return xml.size() + 128 * tags + 40 * attributes;
}

}  // namespace

std::string_view Element::name() const {
  const std::string_view full = node.name();
  return full.substr(full.find(':') + 1);
}

Document::Document(std::string xml) : xml_(std::move(xml)), charge_(treeBytes(xml_)) {
  // White space in attributes is left as it is, which no value's grammar minds, and which is quicker.
  constexpr unsigned kOptions =
      pugi::parse_cdata | pugi::parse_escapes | pugi::parse_ws_pcdata | pugi::parse_pi | pugi::parse_eol;
  const pugi::xml_parse_result result =
      tree_.load_buffer(xml_.data(), xml_.size(), kOptions, pugi::encoding_utf8);
  if (!result) {
    fail(ErrorCode::BadInput, "line {}: is not well-formed XML: {}",
         lines_.lineAt(xml_, static_cast<size_t>(result.offset)), lowerCase(result.description()));
  }
  // People leave the namespace out when they copy a drawing from a web page.
  namespaces_[""] = kSvgNamespace;
  namespaces_["xlink"] = kXlinkNamespace;
  const Element* first = addElement(tree_.document_element(), nullptr, 1);
  if (!first || first->tag != Tag::Svg)
    fail(ErrorCode::BadInput, "line {}: the root element is not SVG's <svg>",
         lineOf(tree_.document_element()));
}

Element* Document::addElement(pugi::xml_node node, Element* parent, int depth) {
  std::vector<std::pair<std::string_view, std::string_view>> hidden;
  for (pugi::xml_attribute attribute = node.first_attribute(); attribute;
       attribute = attribute.next_attribute()) {
    if (attribute.name()[0] != 'x') continue;
    const std::string_view name = attribute.name();
    if (name != "xmlns" && !name.starts_with("xmlns:")) continue;
    const std::string_view prefix = name.substr(std::min<size_t>(name.size(), 6));
    hidden.emplace_back(prefix, std::exchange(namespaces_[prefix], attribute.value()));
  }

  Element* element = nullptr;
  if (namespaces_[prefixOf(node.name())] == kSvgNamespace) {
    if (elements_.size() % 1024 == 0) checkpoint();
    if (elements_.size() >= kMostElements) refuseElementCount();
    element = &elements_.emplace_back(Element{
        .node = node, .index = static_cast<uint32_t>(elements_.size()), .position = 1, .parent = parent});
    if (depth > kMostDepth)
      refuse(ErrorCode::OverLimit, *element, fmt::format("elements nest past the limit of {}", kMostDepth));
    element->tag = tagNamed(element->name());
    readAttributes(*element);
    addChildren(*element, depth);
  }
  for (; !hidden.empty(); hidden.pop_back()) namespaces_[hidden.back().first] = hidden.back().second;
  return element;
}

void Document::addChildren(Element& element, int depth) {
  const bool holdsText = element.tag == Tag::Text || element.tag == Tag::TextSpan ||
                         element.tag == Tag::TextPath || element.tag == Tag::Link;
  Element** link = &element.firstChild;
  Element* previous = nullptr;
  for (pugi::xml_node node = element.node.first_child(); node; node = node.next_sibling()) {
    Element* child = nullptr;
    if (node.type() == pugi::node_element) {
      child = addElement(node, &element, depth + 1);
      if (!child) continue;
      if (previous) child->position = previous->position + 1;
      child->previous = std::exchange(previous, child);
    } else if (holdsText && node.type() != pugi::node_pi) {
      child = &elements_.emplace_back(Element{.node = node,
                                              .tag = Tag::Characters,
                                              .index = static_cast<uint32_t>(elements_.size()),
                                              // A character takes more work than a byte of path data.
                                              .weight = 1 + std::string_view(node.value()).size() / 4,
                                              .parent = &element});
    } else {
      continue;
    }
    *std::exchange(link, &child->next) = child;
  }
}

void Document::readAttributes(Element& element) {
  size_t bytes = 0;
  for (pugi::xml_attribute attribute = element.node.first_attribute(); attribute;
       attribute = attribute.next_attribute()) {
    const std::string_view name = attribute.name();
    const std::string_view value = attribute.value();
    if (name == "href" ||
        (name.ends_with(":href") && element.href.empty() && namespaces_[prefixOf(name)] == kXlinkNamespace)) {
      element.href = trimmed(value);
      // An image's data is decoded only once.
      if (element.tag == Tag::Image) continue;
    } else if (name == "id" || name == "xml:id") {
      ids_.emplace(value, &element);
    }
    bytes += name.size() + value.size();
  }
  element.weight += bytes / kBytesPerWeight;
}

const Element* Document::find(std::string_view id) const {
  const auto found = ids_.find(id);
  return found == ids_.end() ? nullptr : found->second;
}

void Document::refuse(ErrorCode code, const Element& element, std::string_view problem) const {
  fail(code, "line {}: {}", lineOf(element.node), problem);
}

}  // namespace karat::svg
