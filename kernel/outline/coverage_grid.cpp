#include "kernel/outline/coverage_grid.h"

#include <sys/mman.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/outline/coverage_grid.cpp"
#include <hwy/foreach_target.h>

#include "kernel/outline/accumulate-inl.h"
#include "kernel/outline/sweep-inl.h"

#if HWY_ONCE
namespace karat {

HWY_EXPORT(accumulateEdges);
HWY_EXPORT(sweepCells);

void CoverageGrid::Unmap::operator()(void* memory) const { munmap(memory, sizeof(Cells)); }

void CoverageGrid::start(const PixelRect& window) {
  // It is unswept at first, and after an error. Fresh pages cost nothing until they are touched, and most
  // shapes touch only a few. calloc would clear what it took from the heap.
  if (!swept_) {
    void* const pages =
        mmap(nullptr, sizeof(Cells), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    memory_.reset(pages);
    state_.cells = static_cast<Cells*>(pages);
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
