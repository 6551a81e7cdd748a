#include "kernel/cpu/tile_shader.h"

#include "kernel/base/parallel.h"
#include "kernel/cpu/flush_denormals.h"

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
      : sdfPainter_(place_, bottom_, job.list.ladders.data(), job.lights()),
        resolver_(job, bottom_),
        job_(job),
        shapes_(job.list.shapes.data() + job.pass.shapes.begin),
        pathPainter_(place_, job),
        depthPainter_(place_, job) {
    if constexpr (!kOpaque) stack_.emplace(bottom_, job.pass.layers);
  }

  // The first `count` of `entries` are the tile's own, and any others come next. It draws the rows of blocks
  // that are `wanted`, and stores `area`, which lies within those.
  HWY_NOINLINE void shade(std::span<const uint32_t> entries, size_t count, const PixelRect& area,
                          Blocks wanted) {
    resolver_.prefetch(area);
    if (count != 0) place_.moveTo(area.left & -kTileSide, area.top & -kTileSide);
    for (size_t first = 0; first < count; first += kBatch)
      drawBatch(entries.subspan(first), std::min(kBatch, count - first), wanted);
    sdfPainter_.finishGlow();
    depthPainter_.finish(bottom_);
    resolver_.resolve(area);
  }

 private:
  static constexpr size_t kBatch = 16;
  static constexpr size_t kBatchesBetweenChecks = 256;

  // How long each loop of a painter runs is hard to foresee, and a wrong guess costs less the sooner it is
  // found out. So the footprints of a whole batch are found before any is drawn.
  HWY_INLINE void drawBatch(std::span<const uint32_t> entries, size_t count, Blocks wanted) {
    if (batches_++ % kBatchesBetweenChecks == 0) job_.cancellation.throwIfFired();
    const Shape* const shapes = shapes_;
    // A tile's shapes, and what they keep in the side store, lie scattered through memory.
    const auto ahead = [&](size_t i) -> const Shape& {
      return shapes[entries[std::min(i, entries.size() - 1)]];
    };
    Footprint footprints[kBatch];
    for (size_t i = 0; i < count; ++i) footprints[i] = footprintOf(shapes[entries[i]], place_, wanted);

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
    const uint kind = shape.style & kKindMask;
    if ((kind == kCoverage || kind == kSolid) && (shape.style & kPainted)) {
      // A gradient's ramp lies just before its record.
      const uint8_t* const paint = job_.list.side->at(addressIn(shape.girth));
      for (int line = -3; line < 2; ++line) __builtin_prefetch(paint + 64 * line);
    }
    if (kind != kCoverage && kind != kInDepth) return;
    const uint8_t* const record = job_.list.side->at(addressIn(shape.reach));
    for (int line = 0; line < (kind == kInDepth ? 2 : 6); ++line) __builtin_prefetch(record + 64 * line);
  }

  TilePlace place_;
  Layer<kOpaque> bottom_;
  SdfPainter<kOpaque> sdfPainter_;
  Resolver<kOpaque> resolver_;
  Layer<kOpaque>* top_ = &bottom_;
  const TileJob& job_;
  const Shape* shapes_;
  std::optional<LayerStack> stack_;
  PathPainter<kOpaque> pathPainter_;
  DepthPainter<kOpaque> depthPainter_;
  size_t batches_ = 0;
};

// How many threads should take bands of a tile. Each must look through all its shapes, so that pays only if
// the tile holds more than a thread's share of the frame.
inline int bandsFor(const TileJob& job, size_t entryCount) {
  constexpr size_t kFewestEntriesToShare = 8192;
  if (entryCount < kFewestEntriesToShare) return 1;
  const size_t shares = 3 * entryCount * static_cast<size_t>(threadCount()) / (2 * job.bins.entryCount());
  return static_cast<int>(
      std::bit_floor(std::clamp<size_t>(shares, 1, kTileSide / std::max(job.pass.samples, 4U))));
}

template <bool kOpaque>
HWY_NOINLINE void shadeRows(const TileJob& job, std::span<const uint32_t> entries, PixelRect area,
                            int firstRow, int endRow) {
  [[maybe_unused]] const FlushDenormals flush;
  const int top = area.top & -kTileSide;
  area = intersect(area, {area.left, top + 4 * firstRow, area.right, top + 4 * endRow});
  const Blocks wanted = kAllBlocks << 8 * firstRow & kAllBlocks >> 8 * (8 - endRow);
  if (area.empty()) return;
  // What brackets a layer has the bounds of all inside it, so the band meets both ends or nothing between.
  Buffer<uint32_t> kept(entries.size());
  size_t count = 0;
  const Shape* const shapes = job.list.shapes.data() + job.pass.shapes.begin;
  for (const uint32_t entry : entries) {
    const PixelRect bounds = boundsOf(shapes[entry]);
    kept[count] = entry;
    count += static_cast<size_t>((bounds.top < area.bottom) & (bounds.bottom > area.top));
  }
  TileShader<kOpaque>(job).shade({kept.data(), count}, count, area, wanted);
}

template <bool kOpaque>
HWY_NOINLINE void shadeTilesOn(const TileJob& job, size_t begin, size_t end) {
  constexpr size_t kTilesJoined = 64;
  TileShader<kOpaque> shader(job);
  const auto columns = static_cast<size_t>(job.grid.columns());
  const PixelRect bounds = canvasOf(job.pass, job.list.targets[job.pass.target]);
  for (size_t first = begin; first < end; first += kTilesJoined) {
    const size_t count = std::min(kTilesJoined, end - first);
    const Bins bins = job.bins.join(first, first + count);
    for (size_t i = 0; i < count; ++i) {
      const int left = job.grid.region.left + static_cast<int>((first + i) % columns) * kTileSide;
      const int top = job.grid.region.top + static_cast<int>((first + i) / columns) * kTileSide;
      const PixelRect area = intersect({left, top, left + kTileSide, top + kTileSide}, bounds);
      const std::span<const uint32_t> entries = bins.cell(i);
      const int bands = bandsFor(job, entries.size());
      if (bands == 1) {
        shader.shade({entries.data(), bins.entries.end()}, entries.size(), area, kAllBlocks);
        continue;
      }
      parallelFor(bands, 1, [&](size_t firstBand, size_t endBand) {
        shadeRows<kOpaque>(job, entries, area, static_cast<int>(firstBand) * 8 / bands,
                           static_cast<int>(endBand) * 8 / bands);
      });
    }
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
