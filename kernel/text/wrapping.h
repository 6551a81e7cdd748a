// A shaped paragraph -> lines that fit a width, broken where Unicode allows.
#pragma once

#include <vector>

#include "kernel/text/shaping.h"

namespace karat {

inline constexpr uint32_t kSoftHyphen = 0xad;

struct TextLine {
  IndexRange characters;  // without the spaces at which it wrapped
  bool wrapped = false;   // as opposed to ending its paragraph
};

// The first tab stop after `x`, which is measured from where the line starts.
double nextTabStop(double x, const TextStyle& style);

// The hyphen that a run shows where a line wraps at a soft one.
ShapedGlyph hyphenOf(const TextRun& run, const TextStyle& style);

// Appends at least one line. Each takes as many words as fit; a word that fits no line is split between
// clusters, so only a single cluster can be wider than the style's width.
void wrapParagraph(const ItemisedText& text, const ShapedText& shaped, const Paragraph& paragraph,
                   const TextStyle& style, std::vector<TextLine>& lines);

}  // namespace karat
