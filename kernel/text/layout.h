// Text -> glyphs in their places: itemised, shaped, wrapped, put in visual order and aligned.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "kernel/text/text_style.h"

namespace karat {

struct PlacedGlyph {
  ListedFont* font;
  uint32_t id;
  uint32_t cluster;  // the index of its first character
  Point origin;      // on its baseline, from the text's own x and y
};

struct PlacedLine {
  IndexRange glyphs;  // from left to right
  double left = 0;
  double width = 0;
  double baseline = 0;
};

struct TextLayout {
  std::vector<PlacedGlyph> glyphs;
  std::vector<PlacedLine> lines;
  std::vector<char32_t> missing;  // drawn as boxes; it may hold repeats
};

// Replaces `out`. An error starts with "text" or "fonts".
void layOutText(std::string_view text, const TextStyle& style, const Cancellation& cancellation,
                TextLayout& out);

struct TextLibrary {
  std::string_view name;
  std::string version;
};

// The libraries whose rules and Unicode tables decide a layout.
const std::array<TextLibrary, 4>& textLibraries();

}  // namespace karat
