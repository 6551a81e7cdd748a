// A text's characters -> runs in their places. A run is as much as one text item can draw: it has one style,
// and only its first character is positioned.
#pragma once

#include "kernel/import/svg/text_content.h"
#include "kernel/scene/text/text_item.h"

namespace karat::svg {

struct PlacedRun {
  const Character* first;
  size_t letters = 0;  // grapheme clusters
  v1::Text text;       // at the origin, and without paints
  TextMetrics metrics;
  double advance = 0;
  double stretch = 1;
  bool hasLeftToRight = false;
  bool hasRightToLeft = false;
  bool hidden = false;  // it lies beyond the ends of its path
  Point at;             // of its left end, on the baseline
  Affine userFromRun;
};

std::vector<PlacedRun> layOutRuns(const TextContent& content, const Context& context);

}  // namespace karat::svg
