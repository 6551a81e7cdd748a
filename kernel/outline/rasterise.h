// Polylines on the canvas -> coverage in a ShapeSink: the step that fills and strokes share.
#pragma once

#include "kernel/outline/fill.h"
#include "kernel/outline/flatten.h"

namespace karat {

// For one fill or stroke: how far its edges run across and down within the clip, in pixels.
inline constexpr int64_t kMostEdgeLength = 8'000'000'000;

inline Box boxOf(const PixelRect& rect) {
  return {{static_cast<double>(rect.left), static_cast<double>(rect.top)},
          {static_cast<double>(rect.right), static_cast<double>(rect.bottom)}};
}

// Each polyline is closed.
void rasterise(const Polylines& loops, FillRule rule, bool hardEdges, const Brush& brush, ShapeSink& sink,
               const Cancellation& cancellation);

// For a rectangle along the axes. False, with nothing done, where `rasterise` is the quicker.
bool rasteriseRect(const Box& rect, bool hardEdges, const Brush& brush, ShapeSink& sink);

}  // namespace karat
