#include "kernel/import/svg/style.h"

#include <algorithm>

#include "kernel/scene/colour.h"

namespace karat::svg {
namespace {

// Returns whether the value was one of the keywords that every property takes.
bool applyWideKeyword(const Declaration& declaration, const Style& parent, Style& style) {
  const Property& property = *declaration.property;
  if (!isOneOf(declaration.value, {"inherit", "initial", "unset", "revert"})) return false;
  const bool inherited =
      property.kind == Property::Kind::Inherited || property.kind == Property::Kind::InheritedInCss;
  if (isKeyword(declaration.value, "inherit") || (inherited && !isKeyword(declaration.value, "initial"))) {
    property.copy(parent, style);
  } else {
    property.copy({}, style);
  }
  return true;
}

void applyDeclaration(const Declaration& declaration, const Style& parent, Style& style) {
  using enum Property::Outcome;
  if (applyWideKeyword(declaration, parent, style)) return;
  const Property::Outcome outcome = declaration.value.ends_with(')') && contains(declaration.value, "var(")
                                        ? Unsupported
                                        : declaration.property->apply(declaration.value, parent, style);
  for (const Declaration** lacking : {&style.unsupported, &style.unsupportedInText}) {
    if (outcome == Applied && *lacking && (*lacking)->property == declaration.property) *lacking = nullptr;
  }
  if (outcome == UnsupportedInText) style.unsupportedInText = &declaration;
  if (outcome == Unsupported || (outcome == Invalid && usesUnsupportedFunction(declaration.value)))
    style.unsupported = &declaration;
}

// Children inherit the length that an em has here.
void resolveEms(Style& style) {
  const auto isEm = [](const Length& length) { return length.unit == Length::Unit::Em; };
  const auto resolve = [&](Length& length) {
    if (isEm(length)) length = {style.pixels(length, 0)};
  };
  for (Length* length : {&style.strokeWidth, &style.dashOffset, &style.letterSpacing, &style.wordSpacing})
    resolve(*length);
  if (!style.dashes || std::ranges::none_of(*style.dashes, isEm)) return;
  auto dashes = std::make_shared<std::vector<Length>>(*style.dashes);
  std::ranges::for_each(*dashes, resolve);
  style.dashes = std::move(dashes);
}

}  // namespace

double Style::pixels(Length length, double whole) const {
  // In the order of the units.
  const std::array units{1.0,
                         whole / 100,
                         fontSize,
                         rootFontSize,
                         rootSize.x / 100,
                         rootSize.y / 100,
                         std::min(rootSize.x, rootSize.y) / 100,
                         std::max(rootSize.x, rootSize.y) / 100};
  return std::clamp(length.value * units[static_cast<size_t>(length.unit)], -kLargestValue, kLargestValue);
}

Style computeStyle(const Element& element, std::span<const Declaration> declarations, const Style& parent) {
  Style style{static_cast<const InheritedStyle&>(parent)};
  style.overflows = !(element.tag == Tag::Svg && element.parent) && element.tag != Tag::Symbol &&
                    element.tag != Tag::Marker && element.tag != Tag::Image;
  for (const Declaration& declaration :
       declarations.subspan(element.firstDeclaration, element.declarationCount))
    applyDeclaration(declaration, parent, style);
  if (!element.parent) style.rootFontSize = style.fontSize;
  if (element.declarationCount != 0) resolveEms(style);
  return style;
}

std::optional<Colour> parseColour(std::string_view text) {
  if (const std::optional<uint32_t> rgba = parseCssColour(text)) return Colour{*rgba};
  if (isKeyword(text, "currentcolor")) return Colour{.current = true};
  // Both of these start with the colour that a picture on a light sRGB page has.
  std::string_view rest = text;
  std::string_view first = takeWord(rest);
  if (!isKeyword(trimmed(rest).substr(0, 10), "icc-color(")) {
    std::optional<Function> function = Scanner(text).function();
    if (!function || !isKeyword(function->name, "light-dark")) return std::nullopt;
    first = takeUntil(function->arguments, ",");
  }
  const std::optional<uint32_t> rgba = parseCssColour(first);
  if (!rgba) return std::nullopt;
  return Colour{*rgba};
}

bool usesUnsupportedFunction(std::string_view value) {
  if (!contains(value, "(")) return false;
  const std::string lower = lowerCase(value);
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{
          "var(",     "calc(",      "min(",     "max(",         "clamp(",   "lab(",     "lch(",
          "color(",   "color-mix(", "3d(",      "perspective(", "rotatex(", "rotatey(", "circle(",
          "ellipse(", "inset(",     "polygon(", "path(",        "rect(",    "xywh(",    "gradient("},
      [&](std::string_view function) { return contains(lower, function); });
}

}  // namespace karat::svg
