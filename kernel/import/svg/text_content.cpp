#include "kernel/import/svg/text_content.h"

#include <utf8proc.h>

#include "kernel/import/svg/structure.h"

namespace karat::svg {
namespace {

class TextReader {
 public:
  explicit TextReader(const Context& context) : context_(context), translation_(context.translation) {}

  TextContent read(const Element& text) && {
    readSpan(content_.spans.emplace_back(TextSpan{&text, nullptr, *context_.style}));
    std::vector<Character>& characters = content_.characters;
    if (!characters.empty() && characters.back().code == ' ' && !characters.back().span->style.keepsSpaces)
      characters.pop_back();
    // Inner spans come later, and so override.
    for (TextSpan& span : content_.spans) {
      span.end = std::min(span.end, characters.size());
      span.begin = std::min(span.begin, span.end);
      if (span.element->tag == Tag::Text || span.element->tag == Tag::TextSpan) readPositions(span);
    }
    return std::move(content_);
  }

 private:
  void readSpan(TextSpan& span) {
    span.begin = content_.characters.size();
    for (const Element* child = span.element->firstChild; child; child = child->next) {
      const Visit visit(translation_, *child, Visit::kChild);
      if (child->tag == Tag::Characters) {
        readCharacters(*child, span);
      } else if (child->tag == Tag::TextSpan || child->tag == Tag::TextPath || child->tag == Tag::Link) {
        readChild(*child, span);
      } else if (child->tag == Tag::Unsupported || (child->tag == Tag::Animation && span.parent)) {
        translation_.unsupported(*child, fmt::format("<{}>", child->name()));
      }
    }
    span.end = content_.characters.size();
  }

  void readChild(const Element& element, const TextSpan& parent) {
    const Style style = translation_.styleWithin(element, parent.style);
    if (!style.displayed || !isWanted(element)) return;
    if (style.unsupported) translation_.unsupported(element, *style.unsupported);
    if (!style.clipPath.empty() || !style.mask.empty() || !style.filter.empty())
      translation_.unsupported(element, "a clip path, a mask or a filter on a part of a text");
    TextSpan& span = content_.spans.emplace_back(TextSpan{&element, &parent, style, parent.path});
    if (element.tag == Tag::TextPath) span.path = &span;
    span.rise = parent.rise + style.pixels(style.baselineShift, parent.style.fontSize);
    span.opacity = parent.opacity * style.opacity;
    readSpan(span);
  }

  void readCharacters(const Element& element, const TextSpan& span) {
    std::vector<Character>& characters = content_.characters;
    for (std::string_view rest = element.node.value(); !rest.empty();) {
      int32_t code = 0;
      const auto length = utf8proc_iterate(reinterpret_cast<const uint8_t*>(rest.data()),
                                           static_cast<utf8proc_ssize_t>(rest.size()), &code);
      if (length <= 0)
        translation_.document.refuse(ErrorCode::BadInput, element, "its text is not valid UTF-8");
      rest.remove_prefix(static_cast<size_t>(length));
      // SVG never breaks a line.
      if (code <= ' ' || code == 0x85 || code == 0x2028 || code == 0x2029) code = ' ';
      if (code == ' ' && !span.style.keepsSpaces && (characters.empty() || characters.back().code == ' '))
        continue;
      if (code != ' ' && span.style.unsupportedInText && reported_ != span.style.unsupportedInText)
        translation_.unsupported(*span.element, *(reported_ = span.style.unsupportedInText));
      characters.push_back({code, &span});
    }
  }

  void readPositions(const TextSpan& span) {
    const Context context = context_.within(span.style);
    const std::span characters = std::span(content_.characters).subspan(span.begin, span.end - span.begin);
    const auto assign = [&](const char* attribute, Axis axis, auto set) {
      std::vector<Length> lengths;
      if (!parseLengths((*span.element)[attribute], lengths)) return;
      for (size_t i = 0; i < std::min(lengths.size(), characters.size()); ++i)
        set(characters[i], context.pixels(lengths[i], axis));
    };
    assign("x", Axis::X, [](Character& character, double value) { character.x = value; });
    assign("y", Axis::Y, [](Character& character, double value) { character.y = value; });
    assign("dx", Axis::X, [](Character& character, double value) { character.shift.x = value; });
    assign("dy", Axis::Y, [](Character& character, double value) { character.shift.y = value; });
    std::vector<double> angles;
    if (!parseNumbers((*span.element)["rotate"], angles) || angles.empty()) return;
    for (size_t i = 0; i < characters.size(); ++i)
      characters[i].degrees = angles[std::min(i, angles.size() - 1)];
  }

  const Context& context_;
  Translation& translation_;
  TextContent content_;
  const Declaration* reported_ = nullptr;
};

}  // namespace

TextContent readTextContent(const Element& text, const Context& context) {
  return TextReader(context).read(text);
}

}  // namespace karat::svg
