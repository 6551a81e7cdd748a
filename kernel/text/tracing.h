// Outlines rasterised off to one side, so that their coverage can be reused or united before it is drawn.
#pragma once

#include <span>

#include "kernel/base/cancellation.h"
#include "kernel/outline/outline.h"
#include "kernel/text/coverage_strip.h"

namespace karat {

class Tracing {
 public:
  // Adds the outline's inside, and all within `reach` of it, as far as they lie in `clip`.
  void trace(const Outline& outline, const Affine& canvasFromOutline, double reach, const PixelRect& clip,
             const Cancellation& cancellation);

  // All that has been traced, in order.
  std::span<const Shape> shapes() const { return sink_.shapes(); }

  // Unites one of them with a mask, whose area must be of whole blocks. Shapes must come in their order.
  void unite(const Shape& shape, const CoverageMask& mask) const;

 private:
  SideStore store_;
  ShapeSink sink_{store_};
};

}  // namespace karat
