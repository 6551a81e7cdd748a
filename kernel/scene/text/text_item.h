// Text -> coverage: the halo, the letters, then their stroke. The planner draws the glow.
#pragma once

#include "kernel/outline/outline.h"
#include "kernel/scene/vector/vector_job.h"

namespace karat {

// In the item's units.
struct TextMetrics {
  double width = 0;   // of the longest line
  double ascent = 0;  // of the first font
  double descent = 0;
  Box box;  // around its lines, from the text's own x and y
};

TextMetrics measureText(const v1::Text& text, SceneAssets& assets);

// Text that is `gliding` is moved to the nearest quarter of a pixel, and never to a whole one.
void lowerItem(const v1::Text& text, const VectorJob& job, bool gliding = false);

}  // namespace karat
