// Text -> coverage: the halo, the letters, then their stroke. The planner draws the glow.
#pragma once

#include "kernel/scene/vector/vector_job.h"

namespace karat {

// In the item's units.
struct TextMetrics {
  double width = 0;   // of the longest line
  double ascent = 0;  // of the first font
  double descent = 0;
};

TextMetrics measureText(const v1::Text& text, SceneAssets& assets);

void lowerItem(const v1::Text& text, const VectorJob& job);

}  // namespace karat
