// The table of properties: for each, its grammar and its place in a Style.
#include <algorithm>
#include <unordered_map>

#include "kernel/import/svg/style.h"

namespace karat::svg {
namespace {

using Outcome = Property::Outcome;
using PropertyKind = Property::Kind;

template <auto... kMembers>
void copyMembers(const Style& from, Style& to) {
  ((to.*kMembers = from.*kMembers), ...);
}

// One whose parser gives the value of each of the members.
template <auto kParse, auto... kMembers>
constexpr Property parsed(std::string_view name, PropertyKind kind) {
  return {name, kind,
          [](std::string_view text, const Style&, Style& style) {
            const auto value = kParse(text);
            if (value) ((style.*kMembers = *value), ...);
            return value ? Outcome::Applied : Outcome::Invalid;
          },
          copyMembers<kMembers...>};
}

std::optional<bool> parseFlag(std::string_view text, std::initializer_list<std::string_view> yes,
                              std::initializer_list<std::string_view> no) {
  if (isOneOf(text, no)) return false;
  return isOneOf(text, yes) ? std::optional(true) : std::nullopt;
}

// A keyword's number is its place in the list.
std::optional<int> parseChoice(std::string_view text, std::initializer_list<std::string_view> keywords) {
  const auto* found =
      std::ranges::find_if(keywords, [&](std::string_view keyword) { return isKeyword(text, keyword); });
  return found == keywords.end() ? std::nullopt : std::optional(static_cast<int>(found - keywords.begin()));
}

std::optional<std::string_view> parseAnything(std::string_view text) { return text; }
std::optional<std::string_view> parseOptional(std::string_view text) {
  return isOneOf(text, {"none", "normal"}) ? "" : text;
}
std::optional<std::string_view> parseReference(std::string_view text) {
  return isKeyword(text, "none") ? "" : parseUrl(text);
}

std::optional<PaintValue> parsePaint(std::string_view text) {
  using enum PaintValue::Kind;
  PaintValue paint;
  if (isKeyword(text.substr(0, 4), "url(")) {
    Scanner scanner(text);
    const std::optional<Function> url = scanner.function();
    if (!url) return std::nullopt;
    paint.url = trimmed(unquoted(url->arguments));
    if (scanner.done()) return paint;
    text = scanner.rest();
  }
  if (isKeyword(text, "none")) return paint;
  if (const auto colour = parseColour(text)) return PaintValue{Colour, *colour, paint.url};
  return parseKeyword<PaintValue>(text,
                                  {{"context-fill", {ContextFill}}, {"context-stroke", {ContextStroke}}});
}

std::optional<Length> parseSize(std::string_view text) {
  const std::optional<Length> length = parseLength(text);
  return length && length->value >= 0 ? length : std::nullopt;
}

std::optional<Length> parseSpacing(std::string_view text) {
  return isKeyword(text, "normal") ? Length{} : parseLength(text);
}

std::optional<double> parseMiterLimit(std::string_view text) {
  const std::optional<double> limit = parseNumber(text);
  return limit && *limit >= 0 ? std::optional(std::max(*limit, 1.0)) : std::nullopt;
}

std::optional<std::shared_ptr<const std::vector<Length>>> parseDashes(std::string_view text) {
  if (isKeyword(text, "none")) return nullptr;
  std::vector<Length> dashes;
  if (!parseLengths(text, dashes) || std::ranges::any_of(dashes, [](Length dash) { return dash.value < 0; }))
    return std::nullopt;
  return std::make_shared<const std::vector<Length>>(std::move(dashes));
}

std::optional<std::array<Layering, 3>> parsePaintOrder(std::string_view text) {
  std::array<Layering, 3> order = InheritedStyle{}.paintOrder;
  if (isKeyword(text, "normal")) return order;
  for (auto* next = order.begin(); !text.empty(); ++next) {
    const std::optional<int> named = parseChoice(takeWord(text), {"fill", "stroke", "markers"});
    auto* const found = named ? std::find(next, order.end(), static_cast<Layering>(*named)) : order.end();
    if (found == order.end()) return std::nullopt;
    std::rotate(next, found, found + 1);
  }
  return order;
}

std::optional<std::array<Length, 2>> parseOrigin(std::string_view text) {
  std::array words{takeWord(text), takeWord(text)};
  if (words[1].empty()) words[1] = "center";
  if (isOneOf(words[0], {"top", "bottom"}) || isOneOf(words[1], {"left", "right"}))
    std::swap(words[0], words[1]);
  std::array<Length, 2> origin;
  for (size_t i = 0; i < 2; ++i) {
    const std::optional<int> named =
        parseChoice(words[i], {i == 0 ? "left" : "top", "center", i == 0 ? "right" : "bottom"});
    const std::optional<Length> length = named ? Length::percent(50.0 * *named) : parseLength(words[i]);
    if (!length) return std::nullopt;
    origin[i] = *length;
  }
  return origin;
}

std::optional<Baseline> parseBaseline(std::string_view text) {
  if (isOneOf(text, {"text-before-edge", "before-edge", "text-top"})) return Baseline{.ascent = 1};
  if (isOneOf(text, {"text-after-edge", "after-edge", "text-bottom", "ideographic"}))
    return Baseline{.descent = -1};
  return parseKeyword<Baseline>(text, {{"auto", {}},
                                       {"alphabetic", {}},
                                       {"central", {0.5, -0.5}},
                                       {"middle", {0, 0, 0.27}},
                                       {"hanging", {0.8}},
                                       {"mathematical", {0.5}}});
}

std::optional<Baseline> parseAlignmentBaseline(std::string_view text) {
  return isKeyword(text, "auto") ? std::nullopt : parseBaseline(text);
}

std::optional<Length> parseBaselineShift(std::string_view text) {
  const auto named = parseKeyword<Length>(
      text, {{"baseline", {}}, {"sub", Length::percent(-20)}, {"super", Length::percent(40)}});
  return named ? named : parseLength(text);
}

std::optional<uint8_t> parseDecorations(std::string_view text) {
  uint8_t lines = 0;
  while (!text.empty()) {
    if (const std::optional<int> line =
            parseChoice(takeWord(text), {"underline", "overline", "line-through"}))
      lines |= 1 << *line;
  }
  return lines;
}

Outcome applyColour(std::string_view text, const Style& parent, Style& style) {
  const std::optional<Colour> colour = parseColour(text);
  if (colour) style.colour = parent.rgbaOf(*colour);
  return colour ? Outcome::Applied : Outcome::Invalid;
}

Outcome applyTransform(std::string_view text, const Style& /*parent*/, Style& style) {
  const std::optional<Affine> transform = parseTransform(text);
  if (!transform)
    return contains(text, "%") || contains(text, "em") ? Outcome::Unsupported : Outcome::Invalid;
  style.transform = *transform;
  return Outcome::Applied;
}

Outcome applyFontSize(std::string_view text, const Style& parent, Style& style) {
  std::optional<Length> size = parseSize(text);
  if (!size) {
    size = parseKeyword<Length>(text, {{"xx-small", {9}},
                                       {"x-small", {10}},
                                       {"small", {13}},
                                       {"medium", {16}},
                                       {"large", {18}},
                                       {"x-large", {24}},
                                       {"xx-large", {32}},
                                       {"xxx-large", {48}},
                                       {"larger", Length::percent(120)},
                                       {"smaller", Length::percent(100 / 1.2)}});
  }
  if (size) style.fontSize = parent.pixels(*size, parent.fontSize);
  return size ? Outcome::Applied : Outcome::Invalid;
}

Outcome applyFontWeight(std::string_view text, const Style& parent, Style& style) {
  const double inherited = parent.fontWeight;
  const double weight = parseKeyword<double>(text, {{"normal", 400},
                                                    {"bold", 700},
                                                    {"bolder", inherited < 350   ? 400
                                                               : inherited < 550 ? 700
                                                                                 : 900},
                                                    {"lighter", inherited < 550   ? 100
                                                                : inherited < 750 ? 400
                                                                                  : 700}})
                            .value_or(parseNumber(text).value_or(0));
  if (weight < 1 || weight > 1000) return Outcome::Invalid;
  style.fontWeight = weight;
  return Outcome::Applied;
}

std::optional<bool> parseItalic(std::string_view text) {
  return parseFlag(takeWord(text), {"italic", "oblique"}, {"normal"});
}

constexpr auto kCopyFont =
    copyMembers<&Style::fontFamily, &Style::fontSize, &Style::fontWeight, &Style::italic>;

// Styles and weights, then the size, perhaps with a line height, then the families.
Outcome applyFont(std::string_view text, const Style& parent, Style& style) {
  Style font;
  Outcome outcome = Outcome::Applied;
  while (!text.empty()) {
    std::string_view word = takeWord(text);
    font.italic = font.italic || parseItalic(word).value_or(false);
    if (isKeyword(word, "small-caps")) outcome = Outcome::UnsupportedInText;
    if (isKeyword(word, "normal") || applyFontWeight(word, parent, font) == Outcome::Applied ||
        applyFontSize(takeUntil(word, "/"), parent, font) != Outcome::Applied) {
      continue;
    }
    if (trimmed(text).starts_with('/') && takeWord(text) == "/") takeWord(text);
    font.fontFamily = trimmed(text);
    if (font.fontFamily.empty()) break;
    kCopyFont(font, style);
    return outcome;
  }
  return Outcome::Invalid;
}

// One that Karat lacks, and that changes nothing while it has its initial value.
template <Outcome kOtherwise>
constexpr Property lacking(std::string_view name, PropertyKind kind) {
  return {name, kind,
          [](std::string_view text, const Style&, Style&) {
            return isOneOf(text, {"none", "normal", "auto", "lr", "lr-tb", "rl", "rl-tb", "horizontal-tb",
                                  "embed", "isolate", "plaintext", "match-source"})
                       ? Outcome::Applied
                       : kOtherwise;
          },
          [](const Style&, Style&) {}};
}

std::optional<bool> parseColourSpace(std::string_view text) {
  return isKeyword(text, "auto") ? false : parseFlag(text, {"linearrgb"}, {"srgb"});
}

std::optional<bool> parseEvenOdd(std::string_view text) { return parseFlag(text, {"evenodd"}, {"nonzero"}); }
std::optional<bool> parseVisible(std::string_view text) {
  return parseFlag(text, {"visible"}, {"hidden", "collapse"});
}
std::optional<bool> parseDisplayed(std::string_view text) { return !isKeyword(text, "none"); }
std::optional<bool> parseOverflows(std::string_view text) {
  return parseFlag(text, {"visible", "auto"}, {"hidden", "scroll", "clip"});
}
std::optional<bool> parseIsolated(std::string_view text) { return parseFlag(text, {"isolate"}, {"auto"}); }
std::optional<bool> parseAlphaMask(std::string_view text) {
  return parseFlag(text, {"alpha"}, {"luminance"});
}
std::optional<bool> parseNonScaling(std::string_view text) {
  return parseFlag(text, {"non-scaling-stroke"}, {"none"});
}
std::optional<bool> parseRightToLeft(std::string_view text) { return parseFlag(text, {"rtl"}, {"ltr"}); }
std::optional<bool> parseKerning(std::string_view text) {
  return parseFlag(text, {"auto", "normal"}, {"none"});
}
std::optional<bool> parseLigatures(std::string_view text) {
  return !isOneOf(text, {"none", "no-common-ligatures"});
}
std::optional<bool> parseExactText(std::string_view text) { return isKeyword(text, "geometricprecision"); }
std::optional<bool> parseAboutBox(std::string_view text) {
  return parseFlag(text, {"fill-box", "stroke-box", "content-box", "border-box"}, {"view-box"});
}
std::optional<bool> parseCrispEdges(std::string_view text) {
  return parseFlag(text, {"crispedges", "optimizespeed"}, {"auto", "geometricprecision"});
}
std::optional<bool> parsePixelated(std::string_view text) {
  return parseFlag(text, {"pixelated", "crisp-edges", "optimizespeed"},
                   {"auto", "smooth", "high-quality", "optimizequality"});
}
std::optional<bool> parseKeepsSpaces(std::string_view text) {
  return parseFlag(text, {"preserve", "pre", "pre-wrap", "break-spaces"},
                   {"default", "normal", "nowrap", "pre-line"});
}
std::optional<double> parseAnchor(std::string_view text) {
  return parseKeyword<double>(text, {{"start", 0}, {"middle", 0.5}, {"end", 1}});
}
std::optional<int> parseCap(std::string_view text) { return parseChoice(text, {"butt", "round", "square"}); }
std::optional<int> parseJoin(std::string_view text) {
  return parseChoice(text, {"miter", "round", "bevel", "miter-clip"});
}

constexpr PropertyKind kOwn = PropertyKind::Own;
constexpr PropertyKind kInherited = PropertyKind::Inherited;
constexpr PropertyKind kOwnInCss = PropertyKind::OwnInCss;
constexpr PropertyKind kInheritedInCss = PropertyKind::InheritedInCss;
constexpr PropertyKind kGeometry = PropertyKind::Geometry;

constexpr Property kProperties[] = {
    {"color", kInherited, applyColour, copyMembers<&Style::colour>},
    parsed<parsePaint, &Style::fill>("fill", kInherited),
    parsed<parseShare, &Style::fillOpacity>("fill-opacity", kInherited),
    parsed<parseEvenOdd, &Style::evenOddFill>("fill-rule", kInherited),
    parsed<parsePaint, &Style::stroke>("stroke", kInherited),
    parsed<parseShare, &Style::strokeOpacity>("stroke-opacity", kInherited),
    parsed<parseSize, &Style::strokeWidth>("stroke-width", kInherited),
    parsed<parseCap, &Style::cap>("stroke-linecap", kInherited),
    parsed<parseJoin, &Style::join>("stroke-linejoin", kInherited),
    parsed<parseMiterLimit, &Style::miterLimit>("stroke-miterlimit", kInherited),
    parsed<parseDashes, &Style::dashes>("stroke-dasharray", kInherited),
    parsed<parseLength, &Style::dashOffset>("stroke-dashoffset", kInherited),
    parsed<parseNonScaling, &Style::nonScalingStroke>("vector-effect", kOwn),
    parsed<parsePaintOrder, &Style::paintOrder>("paint-order", kInherited),
    parsed<parseReference, &Style::markerStart>("marker-start", kInherited),
    parsed<parseReference, &Style::markerMid>("marker-mid", kInherited),
    parsed<parseReference, &Style::markerEnd>("marker-end", kInherited),
    parsed<parseReference, &Style::markerStart, &Style::markerMid, &Style::markerEnd>("marker",
                                                                                      kInheritedInCss),
    parsed<parseColour, &Style::stopColour>("stop-color", kOwn),
    parsed<parseShare, &Style::stopOpacity>("stop-opacity", kOwn),
    parsed<parseColour, &Style::floodColour>("flood-color", kOwn),
    parsed<parseShare, &Style::floodOpacity>("flood-opacity", kOwn),
    parsed<parseColour, &Style::background>("background-color", kOwnInCss),
    parsed<parseColour, &Style::background>("background", kOwnInCss),
    parsed<parseColourSpace, &Style::linearColours>("color-interpolation", kInherited),
    parsed<parseColourSpace, &Style::linearFilters>("color-interpolation-filters", kInherited),
    parsed<parseCrispEdges, &Style::crispEdges>("shape-rendering", kInherited),
    parsed<parsePixelated, &Style::pixelated>("image-rendering", kInherited),

    parsed<parseDisplayed, &Style::displayed>("display", kOwn),
    parsed<parseVisible, &Style::visible>("visibility", kInherited),
    parsed<parseOverflows, &Style::overflows>("overflow", kOwn),
    {"transform", kOwn, applyTransform, copyMembers<&Style::transform>},
    parsed<parseOrigin, &Style::transformOrigin>("transform-origin", kOwn),
    parsed<parseAboutBox, &Style::transformsAboutBox>("transform-box", kOwnInCss),
    parsed<parseShare, &Style::opacity>("opacity", kOwn),
    parsed<parseBlend, &Style::blend>("mix-blend-mode", kOwnInCss),
    parsed<parseIsolated, &Style::isolated>("isolation", kOwnInCss),
    parsed<parseReference, &Style::clipPath>("clip-path", kOwn),
    parsed<parseEvenOdd, &Style::evenOddClip>("clip-rule", kInherited),
    parsed<parseReference, &Style::mask>("mask", kOwn),
    parsed<parseReference, &Style::mask>("mask-image", kOwnInCss),
    parsed<parseAlphaMask, &Style::alphaMask>("mask-type", kOwn),
    parsed<parseOptional, &Style::filter>("filter", kOwn),

    {"font", kInheritedInCss, applyFont, kCopyFont},
    parsed<parseAnything, &Style::fontFamily>("font-family", kInherited),
    {"font-size", kInherited, applyFontSize, copyMembers<&Style::fontSize>},
    {"font-weight", kInherited, applyFontWeight, copyMembers<&Style::fontWeight>},
    parsed<parseItalic, &Style::italic>("font-style", kInherited),
    parsed<parseKerning, &Style::kerning>("font-kerning", kInheritedInCss),
    parsed<parseLigatures, &Style::ligatures>("font-variant-ligatures", kInheritedInCss),
    parsed<parseOptional, &Style::fontFeatures>("font-feature-settings", kInheritedInCss),
    parsed<parseAnchor, &Style::anchor>("text-anchor", kInherited),
    parsed<parseSpacing, &Style::letterSpacing>("letter-spacing", kInherited),
    parsed<parseSpacing, &Style::wordSpacing>("word-spacing", kInherited),
    parsed<parseBaseline, &Style::baseline>("dominant-baseline", kInherited),
    parsed<parseAlignmentBaseline, &Style::baseline>("alignment-baseline", kOwn),
    parsed<parseBaselineShift, &Style::baselineShift>("baseline-shift", kOwn),
    parsed<parseDecorations, &Style::decorations>("text-decoration", kOwn),
    parsed<parseDecorations, &Style::decorations>("text-decoration-line", kOwnInCss),
    parsed<parseRightToLeft, &Style::rightToLeft>("direction", kInherited),
    parsed<parseExactText, &Style::exactText>("text-rendering", kInherited),
    parsed<parseKeepsSpaces, &Style::keepsSpaces>("white-space", kInheritedInCss),
    parsed<parseKeepsSpaces, &Style::keepsSpaces>("xml:space", kInherited),
    parsed<parseAnything, &Style::language>("xml:lang", kInherited),
    parsed<parseAnything, &Style::language>("lang", kInherited),

    lacking<Outcome::UnsupportedInText>("writing-mode", kInherited),
    lacking<Outcome::UnsupportedInText>("unicode-bidi", kOwn),
    lacking<Outcome::UnsupportedInText>("font-variant", kInherited),
    lacking<Outcome::UnsupportedInText>("font-variant-caps", kInheritedInCss),
    lacking<Outcome::UnsupportedInText>("font-size-adjust", kInherited),
    lacking<Outcome::UnsupportedInText>("text-transform", kInheritedInCss),
    lacking<Outcome::UnsupportedInText>("text-shadow", kInheritedInCss),
    lacking<Outcome::Unsupported>("clip", kOwn),
    lacking<Outcome::Unsupported>("mask-mode", kOwnInCss),
    lacking<Outcome::Unsupported>("animation", kOwnInCss),
    lacking<Outcome::Unsupported>("animation-name", kOwnInCss),
    lacking<Outcome::Unsupported>("backdrop-filter", kOwnInCss),
    lacking<Outcome::Unsupported>("offset-path", kOwnInCss),
    lacking<Outcome::Unsupported>("translate", kOwnInCss),
    lacking<Outcome::Unsupported>("rotate", kOwnInCss),
    lacking<Outcome::Unsupported>("scale", kOwnInCss),

    {"x", kGeometry},
    {"y", kGeometry},
    {"width", kGeometry},
    {"height", kGeometry},
    {"cx", kGeometry},
    {"cy", kGeometry},
    {"r", kGeometry},
    {"rx", kGeometry},
    {"ry", kGeometry},
    {"d", kGeometry},
};

}  // namespace

const Property* findProperty(std::string_view name) {
  static const auto byName = [] {
    std::unordered_map<std::string_view, const Property*> map(2 * std::size(kProperties));
    for (const Property& property : kProperties) map.emplace(property.name, &property);
    return map;
  }();
  const auto found = byName.find(name);
  return found == byName.end() ? nullptr : found->second;
}

const Property& unknownSelector() {
  static constexpr Property kProperty = lacking<Outcome::Unsupported>("selector", kOwnInCss);
  return kProperty;
}

const Property& customProperty() {
  static constexpr Property kProperty = lacking<Outcome::Invalid>("variable", kInheritedInCss);
  return kProperty;
}

std::optional<int> parseBlend(std::string_view text) {
  return parseChoice(text, {"normal", "multiply", "screen", "overlay", "darken", "lighten", "color-dodge",
                            "color-burn", "hard-light", "soft-light", "difference", "exclusion", "hue",
                            "saturation", "color", "luminosity", "plus-lighter"});
}

}  // namespace karat::svg
