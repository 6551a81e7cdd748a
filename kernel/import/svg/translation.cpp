#include "kernel/import/svg/translation.h"

#include "kernel/base/printable.h"
#include "kernel/import/svg/data_url.h"
#include "kernel/import/svg/fonts.h"
#include "kernel/scene/lower.h"

namespace karat::svg {
namespace {

constexpr uint64_t kExpanding = UINT64_MAX;

std::string excerpt(std::string_view text) {
  constexpr size_t kLongest = 120;
  return printable(text.substr(0, kLongest)) + (text.size() > kLongest ? "..." : "");
}

}  // namespace

void Import::warn(const std::string& warning) {
  if (scene.warnings_size() > kMostWarnings || !warned.insert(place + warning).second) return;
  scene.add_warnings(scene.warnings_size() < kMostWarnings ? place + warning
                                                           : "there are more warnings than these");
}

void Import::unsupported(size_t line, std::string_view feature) {
  if (!options.skip_unsupported()) {
    fail(ErrorCode::BadInput,
         "line {}: {} is not supported; --skip-unsupported (skipUnsupported) draws without it", line,
         excerpt(feature));
  }
  warn(fmt::format("line {}: {} is not supported, and was left out", line, excerpt(feature)));
}

Translation::Translation(std::string bytes, Import& shared)
    : import(shared),
      document(readSource(std::move(bytes),
                          [&](size_t line, std::string_view name) {
                            shared.unsupported(line, fmt::format("the external entity &{};", name));
                          })),
      open_(document.elements().size()) {
  if (const pugi::xml_node link = document.linkedSheet())
    import.unsupported(document.lineOf(link), "a style sheet in another file");
  fontFaces = runCascade(document, [&](const Element& sheet, std::string_view rule) {
    unsupported(sheet, fmt::format("the rule {}", rule));
  });
  // An embedded document was paid for as a part of the one around it.
  if (import.embedding > 0) return;
  for (const Element& element : document.elements()) import.budget += kRepeats * element.weight;
}

Translation::~Translation() = default;

void Translation::unsupported(const Element& element, std::string_view feature) {
  // Finding a line takes a search, which repeats must not multiply.
  if (import.scene.warnings_size() > kMostWarnings || reported_.size() > 100 * kMostWarnings) return;
  if (reported_.emplace(element.index, feature.substr(0, 200)).second)
    import.unsupported(document.lineOf(element.node), feature);
}

void Translation::unsupported(const Element& element, const Declaration& declaration) {
  unsupported(element,
              fmt::format("the {} \"{}\"", declaration.property->name, declaration.value.substr(0, 200)));
}

void Translation::refuseCycle(const Element& element) const {
  document.refuse(ErrorCode::BadInput, element,
                  fmt::format("<{}> is part of a cycle of references", excerpt(element.name())));
}

void Translation::refuseDepth(const Element& element) const {
  document.refuse(ErrorCode::OverLimit, element,
                  fmt::format("elements and references nest past the limit of {}", kMostDepth));
}

void Translation::spend(const Element& element, uint64_t weight) {
  if (weight > import.budget) {
    document.refuse(
        ErrorCode::OverLimit, element,
        fmt::format("repeats take the drawing over the limit of {} elements more than {} times its own",
                    kSpareWeight, kRepeats));
  }
  if (import.budget / 1024 != (import.budget - weight) / 1024) checkpoint();
  import.budget -= weight;
}

Drawing Translation::copyOf(const Element& element, const Drawing& drawing) {
  // Items take less room in binary than their elements do.
  spend(element, drawing.bytes() * 4 / kBytesPerWeight);
  return drawing.copy();
}

void Translation::checkExpansion(const Element& use) {
  expansions_.resize(document.elements().size());
  if (expansions_[use.index] != 0) return;
  if (const uint64_t weight = expansionOf(use); weight > import.budget) spend(use, weight);
}

uint64_t Translation::expansionOf(const Element& element) {
  uint64_t& known = expansions_[element.index];
  if (known == kExpanding) refuseCycle(element);
  if (known != 0) return known;
  if (++import.depth > kMostDepth) refuseDepth(element);
  known = kExpanding;
  uint64_t weight = element.weight;
  if (element.tag == Tag::Use) {
    const Element* target = element.href.starts_with('#') ? document.find(element.href.substr(1)) : nullptr;
    if (target) weight += expansionOf(*target);
  } else if (element.tag >= Tag::Svg && element.tag <= Tag::Symbol) {
    for (const Element* child = element.firstChild; child; child = child->next)
      weight = std::min(weight + (child->tag == Tag::Symbol ? 0 : expansionOf(*child)), uint64_t{1} << 60);
  }
  --import.depth;
  return known = weight;
}

void Translation::checkNesting(const Element& element, const Drawing& drawing) const {
  if (drawing.depth() <= static_cast<int>(kMostGroupDepth)) return;
  document.refuse(ErrorCode::OverLimit, element,
                  fmt::format("opacity, clips, masks, filters and patterns nest past the limit of {}",
                              kMostGroupDepth - 1));
}

Style Translation::styleWithin(const Element& element, const Style& parent) {
  return computeStyle(element, document.declarations, parent);
}

const Style& Translation::styleOf(const Element& element) {
  if (const auto found = styles_.find(&element); found != styles_.end()) return found->second;
  const Style& parent = element.parent ? styleOf(*element.parent) : rootParent;
  const Style& style = styles_.emplace(&element, styleWithin(element, parent)).first->second;
  if (style.unsupported) unsupported(element, *style.unsupported);
  return style;
}

const Element* Translation::resolve(const Element& from, std::string_view url) {
  if (url.empty()) return nullptr;
  spend(from, url.size() / kBytesPerWeight);
  if (url[0] != '#') {
    unsupported(from, fmt::format("the reference to another file, \"{}\",", url.substr(0, 80)));
    return nullptr;
  }
  const Element* const found = document.find(url.substr(1));
  return found || !contains(url, "%") ? found : document.find(percentDecoded(url.substr(1)));
}

const Element* Translation::resolve(const Element& from, std::string_view url, Tag tag) {
  const Element* const found = resolve(from, url);
  return found && found->tag == tag ? found : nullptr;
}

Visit::Visit(Translation& translation, const Element& element, Kind kind)
    : translation_(translation), referenced_(kind == kReferenced ? &element : nullptr) {
  if (referenced_ && translation.open_[element.index]) translation.refuseCycle(element);
  if (translation.import.depth >= kMostDepth) translation.refuseDepth(element);
  translation.spend(element, element.weight);
  ++translation.import.depth;
  if (referenced_) translation.open_[element.index] = true;
}

Visit::~Visit() {
  --translation_.import.depth;
  if (referenced_) translation_.open_[referenced_->index] = false;
}

Context Context::within(const Style& inner, const Affine& outerFromInner) const {
  return {translation, &inner, viewport, hostFromUser * outerFromInner, paintOwner, clipping};
}

double Context::pixels(Length length, Axis axis) const {
  if (length.unit == Length::Unit::Pixels) return length.value;
  return style->pixels(length, axis == Axis::X   ? viewport.x
                               : axis == Axis::Y ? viewport.y
                                                 : lengthOf(viewport) / std::numbers::sqrt2);
}

std::optional<Length> Context::given(const Element& element, const char* attribute) const {
  const std::string_view text = element[attribute];
  const std::optional<Length> parsed = parseLength(text);
  if (!parsed && usesUnsupportedFunction(text))
    translation.unsupported(element, fmt::format("the {} \"{}\"", attribute, text.substr(0, 200)));
  return parsed;
}

std::optional<double> Context::length(const Element& element, const char* attribute, Axis axis) const {
  const std::optional<Length> parsed = given(element, attribute);
  return parsed ? std::optional(pixels(*parsed, axis)) : std::nullopt;
}

std::optional<double> Context::size(const Element& element, const char* attribute, Axis axis) const {
  const std::optional<double> value = length(element, attribute, axis);
  return value && *value >= 0 ? value : std::nullopt;
}

Point Context::point(const Element& element, const char* x, const char* y) const {
  return {length(element, x, Axis::X).value_or(0), length(element, y, Axis::Y).value_or(0)};
}

Units::Units(const Context& user, const Box& object, std::string_view attribute, bool boxByDefault)
    : context(user),
      box(attribute == "objectBoundingBox" || (boxByDefault && attribute != "userSpaceOnUse") ? &object
                                                                                              : nullptr) {}

double Units::resolve(Length length, Axis axis) const {
  return box ? context.style->pixels(length, 1) : context.pixels(length, axis);
}

Box Units::region(const Element& element, const std::array<Length, 4>& defaults) const {
  if (box && !hasArea(*box)) return {};
  const auto side = [&](const char* attribute, size_t i) {
    return resolve(context.given(element, attribute).value_or(defaults[i]), i % 2 == 0 ? Axis::X : Axis::Y);
  };
  const Affine placing = userFromUnits();
  return boxAt(placing({side("x", 0), side("y", 1)}), placing.vector({side("width", 2), side("height", 3)}));
}

}  // namespace karat::svg
