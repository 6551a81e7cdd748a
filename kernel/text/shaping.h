// Runs -> glyphs with advances, through HarfBuzz's OpenType shaper.
#pragma once

#include <span>
#include <vector>

#include "kernel/text/text_style.h"

namespace karat {

// Lengths are in the item's units, with y down.
struct ShapedGlyph {
  uint16_t id;
  bool unsafeToBreak;  // a line that starts or ends at its cluster must be shaped again
  uint32_t cluster;    // the index of its first character
  double advance;      // the last glyph of a cluster carries the letter spacing
  Point offset;
};

// None where letters join.
double letterSpacingOf(const TextRun& run, const TextStyle& style);

// Appends a run's glyphs from left to right, and the characters that it draws as boxes.
void shapeRun(Characters text, const TextRun& run, const TextStyle& style, std::vector<ShapedGlyph>& glyphs,
              std::vector<char32_t>& missing);

// All the runs of a text, shaped in parallel if it is long.
class ShapedText {
 public:
  void shape(const ItemisedText& text, const TextStyle& style, const Cancellation& cancellation);

  std::span<const ShapedGlyph> glyphsOf(size_t run) const { return glyphsOfRuns_[run]; }
  void appendMissing(std::vector<char32_t>& missing) const;

 private:
  struct Batch {
    IndexRange runs;
    std::vector<ShapedGlyph> glyphs;
    std::vector<uint32_t> ends;  // of each run's glyphs
    std::vector<char32_t> missing;
  };

  void shapeBatch(const ItemisedText& text, const TextStyle& style, Batch& batch);

  std::vector<Batch> batches_;  // spare ones keep their memory for the next text
  size_t batchCount_ = 0;
  std::vector<std::span<const ShapedGlyph>> glyphsOfRuns_;
};

}  // namespace karat
