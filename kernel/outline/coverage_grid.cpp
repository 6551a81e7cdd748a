#include "kernel/outline/coverage_grid.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/outline/coverage_grid.cpp"
#include <hwy/foreach_target.h>

#include "kernel/outline/accumulate-inl.h"
#include "kernel/outline/sweep-inl.h"

#if HWY_ONCE
namespace karat {

HWY_EXPORT(accumulateEdges);
HWY_EXPORT(sweepCells);

void CoverageGrid::start(const PixelRect& window) {
  // It is unswept at first, and after an error. Pages from calloc cost nothing until they are touched, and
  // most shapes touch only the first few.
  if (!swept_) {
    size_t room = sizeof(Cells) + alignof(Cells);
    memory_.reset(std::calloc(room, 1));
    void* place = memory_.get();
    if (place == nullptr) throw std::bad_alloc();
    state_.cells = static_cast<Cells*>(std::align(alignof(Cells), sizeof(Cells), place, room));
  }
  swept_ = false;
  state_.window = window;
  state_.slotsUsed = 0;
}

void CoverageGrid::add(std::span<const Edge> edges) { HWY_DYNAMIC_DISPATCH(accumulateEdges)(state_, edges); }

void CoverageGrid::sweep(FillRule rule, const Brush& brush, ShapeSink& sink) {
  HWY_DYNAMIC_DISPATCH(sweepCells)(state_, rule, brush, sink);
  swept_ = true;
}

}  // namespace karat
#endif
