// UTF-8 -> paragraphs of runs, each of one font, script and direction, which is what a shaper takes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "kernel/base/cancellation.h"
#include "kernel/draw/draw_list.h"
#include "kernel/text/fallback.h"

namespace karat {

enum class BaseDirection { Detect, LeftToRight, RightToLeft };

// A tab is a run of its own.
struct TextRun {
  IndexRange characters;
  ListedFont* font = nullptr;
  hb_script_t script = HB_SCRIPT_COMMON;
  int8_t level = 0;  // as in Unicode's bidirectional algorithm

  bool rightToLeft() const { return level % 2 != 0; }
};

struct Paragraph {
  IndexRange characters;  // without the line break that ends it
  IndexRange runs;
  bool rightToLeft = false;
};

// Everything is in logical order.
struct ItemisedText {
  std::vector<uint32_t> characters;  // every kind of line break has become one '\n'
  std::vector<TextRun> runs;
  std::vector<Paragraph> paragraphs;
};

// Replaces `out`. An error about the text starts with "text".
void itemise(std::string_view text, FontList fonts, BaseDirection direction, const Cancellation& cancellation,
             ItemisedText& out);

}  // namespace karat
