#include "kernel/cpu/tile_shader.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/cpu/tile_shader.cpp"
#include <hwy/foreach_target.h>

#include "kernel/cpu/layer_stack-inl.h"
#include "kernel/cpu/path_painter-inl.h"
#include "kernel/cpu/resolver-inl.h"
#include "kernel/cpu/sdf_painter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

template <bool kOpaque>
void shadeTilesOn(const TileJob& job, size_t begin, size_t end) {
  // A tile's shapes lie scattered through memory, so each is fetched this many turns ahead.
  constexpr size_t kLookAhead = 8;
  constexpr size_t kEntriesBetweenChecks = 4096;

  TilePlace place;
  Layer<kOpaque> bottom;
  Layer<kOpaque>* top = &bottom;
  std::optional<LayerStack> stack;
  if constexpr (!kOpaque) stack.emplace(bottom, job.pass.layers);
  SdfPainter<kOpaque> sdfPainter(place, bottom, job.list.ladders.data(), job.lights());
  const PathPainter<kOpaque> pathPainter(place, job);
  DepthPainter<kOpaque> depthPainter(place, job);
  Resolver<kOpaque> resolver(job, bottom);

  const auto columns = static_cast<size_t>(job.grid.columns());
  const PixelRect bounds = canvasOf(job.pass, job.list.targets[job.pass.target]);
  const Shape* const shapes = job.list.shapes.data() + job.pass.shapes.begin;
  const uint32_t* const entries = job.bins.entries.data();
  const size_t lastEntry = job.bins.entries.size() - 1;

  for (size_t cell = begin; cell < end; ++cell) {
    const int left = job.grid.region.left + static_cast<int>(cell % columns) * kTileSide;
    const int upper = job.grid.region.top + static_cast<int>(cell / columns) * kTileSide;
    const PixelRect area = intersect({left, upper, left + kTileSide, upper + kTileSide}, bounds);
    resolver.prefetch(area);

    const size_t endEntry = job.bins.starts[cell + 1];
    size_t entry = job.bins.starts[cell];
    if (entry != endEntry) place.moveTo(left, upper);
    for (; entry < endEntry; ++entry) {
      if (entry % kEntriesBetweenChecks == 0) job.cancellation.throwIfFired();
      const Shape* far = shapes + entries[std::min(entry + kLookAhead, lastEntry)];
      __builtin_prefetch(far);
      __builtin_prefetch(&far->boundsHigh);

      const Shape& shape = shapes[entries[entry]];
      const uint kind = shape.style & kKindMask;
      if (kind <= kGlowSegment) {
        sdfPainter.draw(shape);
        continue;
      }
      sdfPainter.finishGlow();
      if (kind <= kSolid) {
        const Shape& near = shapes[entries[std::min(entry + kLookAhead / 2, lastEntry)]];
        if ((near.style & kKindMask) == kCoverage) {
          const uint8_t* coverage = job.list.side->at(addressIn(near.reach));
          for (int line = 0; line < 4; ++line) __builtin_prefetch(coverage + 64 * line);
        }
        pathPainter.draw(shape, *top);
      } else if (kind == kInDepth) {
        const Shape& near = shapes[entries[std::min(entry + kLookAhead / 2, lastEntry)]];
        if ((near.style & kKindMask) == kInDepth) {
          const uint8_t* record = job.list.side->at(addressIn(near.reach));
          __builtin_prefetch(record);
          __builtin_prefetch(record + 64);
        }
        depthPainter.draw(shape, *top);
      } else if constexpr (!kOpaque) {
        top = &stack->apply(shape, depthPainter);
        sdfPainter.drawOn(*top);
      }
    }
    sdfPainter.finishGlow();
    depthPainter.finish(bottom);
    resolver.resolve(area);
  }
}

void shadeTilesForTarget(const TileJob& job, size_t begin, size_t end) {
  const bool opaque = (job.pass.background & 0xff) == 0xff && job.pass.layers == 0;
  return opaque ? shadeTilesOn<true>(job, begin, end) : shadeTilesOn<false>(job, begin, end);
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(shadeTilesForTarget);

void shadeTiles(const TileJob& job, size_t begin, size_t end) {
  HWY_DYNAMIC_DISPATCH(shadeTilesForTarget)(job, begin, end);
}

}  // namespace karat
#endif
