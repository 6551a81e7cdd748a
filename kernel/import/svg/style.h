// An element's declarations, and its parent's style -> the values of its properties.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "kernel/import/svg/document.h"
#include "kernel/import/svg/values.h"

namespace karat::svg {

struct Colour {
  uint32_t rgba = 0xff;
  bool current = false;
};

struct PaintValue {
  enum class Kind : uint8_t { None, Colour, ContextFill, ContextStroke };
  Kind kind = Kind::None;  // with a url, the fallback's
  Colour colour;
  std::string_view url;
};

enum class Layering : uint8_t { Fill, Stroke, Markers };

// Where a baseline lies above the alphabetic one, in shares of a font's ascent, descent and size.
struct Baseline {
  double ascent = 0;
  double descent = 0;
  double size = 0;
};

enum Decoration : uint8_t { kUnderline = 1, kOverline = 2, kLineThrough = 4 };

// Properties that are urls are empty for none. Enumerations that the scene also has hold its numbers.
struct InheritedStyle {
  uint32_t colour = 0xff;
  PaintValue fill{PaintValue::Kind::Colour};
  PaintValue stroke;
  double fillOpacity = 1;
  double strokeOpacity = 1;
  Length strokeWidth{1};
  int cap = 0;
  int join = 0;
  double miterLimit = 4;
  std::shared_ptr<const std::vector<Length>> dashes;
  Length dashOffset;
  std::array<Layering, 3> paintOrder{Layering::Fill, Layering::Stroke, Layering::Markers};
  std::string_view markerStart;
  std::string_view markerMid;
  std::string_view markerEnd;
  bool evenOddFill = false;
  bool evenOddClip = false;
  bool visible = true;
  bool crispEdges = false;
  bool pixelated = false;
  bool linearColours = false;
  bool linearFilters = true;

  std::string_view fontFamily;
  double fontSize = 16;
  double fontWeight = 400;
  double anchor = 0;  // the share of a chunk that comes before its position
  Length letterSpacing;
  Length wordSpacing;
  Baseline baseline;
  std::string_view language;
  std::string_view fontFeatures;
  bool italic = false;
  bool rightToLeft = false;
  bool keepsSpaces = false;
  bool kerning = true;
  bool ligatures = true;
  bool exactText = false;
  // A declaration that any text within would need, and that Karat lacks.
  const Declaration* unsupportedInText = nullptr;

  // What lengths can be relative to.
  double rootFontSize = 16;
  Point rootSize;
};

struct Style : InheritedStyle {
  bool displayed = true;
  bool overflows = true;
  bool isolated = false;
  bool alphaMask = false;
  bool nonScalingStroke = false;
  bool transformsAboutBox = false;
  uint8_t decorations = 0;
  int blend = 0;
  double opacity = 1;
  Affine transform;
  std::array<Length, 2> transformOrigin;
  std::string_view clipPath;
  std::string_view mask;
  std::string_view filter;  // the whole list
  Colour stopColour;
  double stopOpacity = 1;
  Colour floodColour;
  double floodOpacity = 1;
  Colour background{0};
  Length baselineShift;
  // A declaration of this element that Karat lacks.
  const Declaration* unsupported = nullptr;

  uint32_t rgbaOf(Colour given) const { return given.current ? colour : given.rgba; }
  // `whole` is what 100% means.
  double pixels(Length length, double whole) const;
};

struct Property {
  enum class Kind : uint8_t {
    Own,
    Inherited,
    OwnInCss,  // it is no attribute
    InheritedInCss,
    Geometry,  // in CSS, it takes the place of the attribute
  };
  enum class Outcome : uint8_t { Applied, Invalid, Unsupported, UnsupportedInText };

  std::string_view name;
  Kind kind = Kind::Own;
  Outcome (*apply)(std::string_view value, const Style& parent, Style& style) = nullptr;
  void (*copy)(const Style& from, Style& to) = nullptr;

  bool isAttribute() const { return kind == Kind::Own || kind == Kind::Inherited; }
};

// Null if it has no bearing on the picture. `name` is in lower case.
const Property* findProperty(std::string_view name);
// Stands for a rule that may apply, under a selector that Karat cannot match. Its value is that selector.
const Property& unknownSelector();
// Stands for any CSS variable. Its value is the whole definition, as in "--ink: red".
const Property& customProperty();

Style computeStyle(const Element& element, std::span<const Declaration> declarations, const Style& parent);

std::optional<Colour> parseColour(std::string_view text);
std::optional<int> parseBlend(std::string_view text);
// Whether it has a function that is valid CSS, and that Karat cannot work out.
bool usesUnsupportedFunction(std::string_view value);

}  // namespace karat::svg
