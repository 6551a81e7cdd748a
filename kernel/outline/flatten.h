// Outline -> polylines on the canvas.
#pragma once

#include <span>

#include "kernel/base/cancellation.h"
#include "kernel/outline/outline.h"

namespace karat {

// How far a polyline may stray from the curve that it stands for, in pixels.
inline constexpr double kFlatness = 0.05;
// For one fill or stroke, after flattening.
inline constexpr size_t kMostVertices = 16'000'000;

struct Polylines {
  std::vector<Point> points;
  std::vector<uint32_t> ends;  // of each polyline in `points`

  size_t size() const { return ends.size(); }
  std::span<const Point> operator[](size_t i) const {
    return {points.data() + (i == 0 ? 0 : ends[i - 1]), points.data() + ends[i]};
  }
  void endPolyline() {
    if (points.size() > (ends.empty() ? 0 : ends.back()))
      ends.push_back(static_cast<uint32_t>(points.size()));
  }
  void clear() {
    recycle(points);
    recycle(ends);
  }
};

// Replaces `out` with a polyline for each subpath that is more than a move. A closed one ends with its first
// point. Curves that miss `visible` take few steps, which miss it too; nothing inside it depends on its size.
void flattenOutline(const Outline& outline, const Affine& canvasFromOutline, const Box& visible,
                    Polylines& out, const Cancellation& cancellation);

// Refuses more than kMostVertices.
void checkVertexCount(size_t count);

}  // namespace karat
