#include "kernel/import/svg/style.h"

#include <algorithm>

#include "kernel/import/svg/paints.h"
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

// The arguments of color(). Figma writes every colour so, in a document whose profile is Display P3. What
// lies outside sRGB is clipped.
std::optional<uint32_t> parsePredefinedColour(std::string_view text) {
  constexpr std::array<std::array<double, 3>, 3> kSrgbFromP3{
      {{1.2249402, -0.2249402, 0}, {-0.0420570, 1.0420570, 0}, {-0.0196376, -0.0786360, 1.0982736}}};
  char slash = 0;
  std::string_view channels = takeUntil(text, "/", &slash);
  const std::string_view space = takeWord(channels);
  const std::optional<double> alpha = slash != 0 ? parseShare(text) : 1;
  std::array<double, 3> light{};
  for (double& channel : light) {
    const std::optional<double> level = parseShare(takeWord(channels));
    if (!level) return std::nullopt;
    channel = linearLight(*level);
  }
  if (!alpha || !channels.empty() || !isOneOf(space, {"srgb", "display-p3"})) return std::nullopt;
  uint32_t rgb = 0;
  for (size_t i = 0; i < 3; ++i) {
    const auto& [red, green, blue] = kSrgbFromP3[i];
    const double mixed =
        isKeyword(space, "srgb") ? light[i] : red * light[0] + green * light[1] + blue * light[2];
    rgb = rgb << 8 | static_cast<uint32_t>(std::round(255 * encodedLight(std::clamp(mixed, 0.0, 1.0))));
  }
  return faded(rgb << 8 | 0xff, *alpha);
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
  // A colour with a profile, and light-dark(), start with the colour that a picture on a light sRGB page has.
  std::string_view rest = text;
  std::string_view first = takeWord(rest);
  if (!isKeyword(trimmed(rest).substr(0, 10), "icc-color(")) {
    std::optional<Function> function = Scanner(text).function();
    if (function && isKeyword(function->name, "color")) {
      const std::optional<uint32_t> rgba = parsePredefinedColour(function->arguments);
      return rgba ? std::optional(Colour{*rgba}) : std::nullopt;
    }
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
