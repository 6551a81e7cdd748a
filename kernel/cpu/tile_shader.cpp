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
class TileShader {
 public:
  HWY_INLINE explicit TileShader(const TileJob& job)
      : job_(job),
        shapes_(job.list.shapes.data() + job.pass.shapes.begin),
        sdfPainter_(place_, bottom_, job.list.ladders.data(), job.lights()),
        pathPainter_(place_, job),
        depthPainter_(place_, job),
        resolver_(job, bottom_) {
    if constexpr (!kOpaque) stack_.emplace(bottom_, job.pass.layers);
  }

  HWY_INLINE void shade(size_t begin, size_t end) {
    const auto columns = static_cast<size_t>(job_.grid.columns());
    const PixelRect bounds = canvasOf(job_.pass, job_.list.targets[job_.pass.target]);
    for (size_t first = begin; first < end; first += kTilesJoined) {
      const size_t count = std::min(kTilesJoined, end - first);
      const Bins bins = job_.bins.join(first, first + count);
      for (size_t i = 0; i < count; ++i) {
        const int left = job_.grid.region.left + static_cast<int>((first + i) % columns) * kTileSide;
        const int top = job_.grid.region.top + static_cast<int>((first + i) / columns) * kTileSide;
        const PixelRect area = intersect({left, top, left + kTileSide, top + kTileSide}, bounds);
        resolver_.prefetch(area);
        const size_t endEntry = bins.starts[i + 1];
        if (bins.starts[i] != endEntry) place_.moveTo(left, top);
        for (size_t entry = bins.starts[i]; entry < endEntry; entry += kBatch)
          drawBatch({bins.entries.data() + entry, bins.entries.end()}, std::min(kBatch, endEntry - entry));
        sdfPainter_.finishGlow();
        depthPainter_.finish(bottom_);
        resolver_.resolve(area);
      }
    }
  }

 private:
  static constexpr size_t kTilesJoined = 64;
  static constexpr size_t kBatch = 16;
  static constexpr size_t kBatchesBetweenChecks = 256;

  // The first `count` entries. How long each loop of a painter runs is hard to foresee, and a wrong guess
  // costs less the sooner it is found out. So the blocks of all the shapes are sorted before any is drawn.
  HWY_INLINE void drawBatch(std::span<const uint32_t> entries, size_t count) {
    if (batches_++ % kBatchesBetweenChecks == 0) job_.cancellation.throwIfFired();
    const Shape* const shapes = shapes_;
    Footprint footprints[kBatch];
    for (size_t i = 0; i < count; ++i) footprints[i] = footprintOf(shapes[entries[i]], place_);

    // A tile's shapes, and what they keep in the side store, lie scattered through memory.
    const auto ahead = [&](size_t i) -> const Shape& {
      return shapes[entries[std::min(i, entries.size() - 1)]];
    };
    for (size_t i = 0; i < count; ++i) {
      __builtin_prefetch(&ahead(i + kBatch + kBatch / 2));
      __builtin_prefetch(&ahead(i + kBatch + kBatch / 2).boundsHigh);
      const Shape& shape = shapes[entries[i]];
      const uint kind = shape.style & kKindMask;
      if (kind <= kGlowSegment) {
        sdfPainter_.draw(shape, footprints[i]);
        continue;
      }
      sdfPainter_.finishGlow();
      prefetchRecords(ahead(i + 4));
      if (kind <= kSolid) {
        pathPainter_.draw(shape, footprints[i].edges, *top_);
      } else if (kind == kInDepth) {
        depthPainter_.draw(shape, *top_);
      } else if constexpr (!kOpaque) {
        top_ = &stack_->apply(shape, depthPainter_);
        sdfPainter_.drawOn(*top_);
      }
    }
  }

  HWY_INLINE void prefetchRecords(const Shape& shape) const {
    const auto prefetch = [&](float address, int lines) KARAT_VECTOR_LAMBDA {
      const uint8_t* const record = job_.list.side->at(addressIn(address));
      for (int line = 0; line < lines; ++line) __builtin_prefetch(record + 64 * line);
    };
    const uint kind = shape.style & kKindMask;
    if (kind == kCoverage) prefetch(shape.reach, 6);
    if (kind == kInDepth) prefetch(shape.reach, 2);
  }

  TilePlace place_;
  Layer<kOpaque> bottom_;
  Layer<kOpaque>* top_ = &bottom_;
  const TileJob& job_;
  const Shape* shapes_;
  std::optional<LayerStack> stack_;
  SdfPainter<kOpaque> sdfPainter_;
  PathPainter<kOpaque> pathPainter_;
  DepthPainter<kOpaque> depthPainter_;
  Resolver<kOpaque> resolver_;
  size_t batches_ = 0;
};

template <bool kOpaque>
HWY_NOINLINE void shadeTilesOn(const TileJob& job, size_t begin, size_t end) {
  TileShader<kOpaque>(job).shade(begin, end);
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
