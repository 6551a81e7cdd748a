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

void CoverageGrid::Cells::makeSlots(size_t count) {
  areas.resize(count);
  carries.resize(count);
}

void CoverageGrid::start(const PixelRect& window) {
  if (!std::exchange(swept_, false)) cells_ = {};  // an error cut the last shape short
  const auto rows = static_cast<size_t>(window.height());
  const size_t tiles = rows / kTileSide * static_cast<size_t>(window.width() / kTileSide);
  if (cells_.touched.size() < tiles) {
    cells_.slots.resize(64 * tiles);
    cells_.touched.resize(tiles);
  }
  if (cells_.fromLeft.size() < rows) cells_.fromLeft.resize(rows);
  cells_.window = window;
  cells_.slotsUsed = 0;
  cells_.anyFromLeft = false;
}

void CoverageGrid::add(std::span<const Edge> edges) { HWY_DYNAMIC_DISPATCH(accumulateEdges)(cells_, edges); }

void CoverageGrid::sweep(FillRule rule, const Brush& brush, ShapeSink& sink) {
  HWY_DYNAMIC_DISPATCH(sweepCells)(cells_, rule, brush, sink);
  swept_ = true;
}

}  // namespace karat
#endif
