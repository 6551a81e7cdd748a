#include "kernel/cpu/tile_shader.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/cpu/tile_shader.cpp"
#include <hwy/foreach_target.h>

#include "kernel/cpu/painter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

template <bool kOpaque>
void shadeTilesOn(const TileJob& job, size_t begin, size_t end) {
  // A tile's shapes lie scattered through memory, so each is fetched this many turns ahead.
  constexpr size_t kLookAhead = 8;
  constexpr size_t kEntriesBetweenChecks = 4096;

  Tile<kOpaque> tile(job.background);
  Painter<kOpaque> painter(tile, job.ladders);
  const auto columns = static_cast<size_t>(job.grid.columns());
  const size_t stride = job.frame.rowBytes();
  const Shape* const shapes = job.shapes;
  const uint32_t* const entries = job.bins.entries.data();
  const size_t lastEntry = job.bins.entries.size() - 1;

  for (size_t cell = begin; cell < end; ++cell) {
    const int left = job.grid.region.left + static_cast<int>(cell % columns) * kTileSide;
    const int top = job.grid.region.top + static_cast<int>(cell / columns) * kTileSide;
    const PixelRect area = intersect({left, top, left + kTileSide, top + kTileSide}, job.grid.region);
    uint8_t* const out = job.frame.row(top) + 4 * static_cast<size_t>(left);
    // The tile's rows are too far apart for the processor to foresee; they arrive while it is drawn.
    for (int row = 0; row < area.height(); ++row) {
      __builtin_prefetch(out + row * stride, 1, 2);
      __builtin_prefetch(out + row * stride + 64, 1, 2);
    }

    const size_t endEntry = job.bins.starts[cell + 1];
    size_t entry = job.bins.starts[cell];
    if (entry != endEntry) tile.moveTo(left, top);
    for (; entry < endEntry; ++entry) {
      if (entry % kEntriesBetweenChecks == 0) job.cancellation.throwIfFired();
      const Shape* ahead = shapes + entries[std::min(entry + kLookAhead, lastEntry)];
      __builtin_prefetch(ahead);
      __builtin_prefetch(&ahead->boundsHigh);
      painter.draw(shapes[entries[entry]]);
    }
    painter.finishGlow();

    if (area.width() == kTileSide && area.height() == kTileSide) {
      tile.resolve(out, stride);
    } else {
      uint32_t whole[kTileSide * kTileSide];
      tile.resolve(reinterpret_cast<uint8_t*>(whole), sizeof(uint32_t) * kTileSide);
      for (int row = 0; row < area.height(); ++row) {
        std::memcpy(out + row * stride, whole + row * kTileSide, 4 * static_cast<size_t>(area.width()));
      }
    }
  }
}

void shadeTilesForTarget(const TileJob& job, size_t begin, size_t end) {
  const bool opaque = (job.background & 0xff) == 0xff;
  return opaque ? shadeTilesOn<true>(job, begin, end) : shadeTilesOn<false>(job, begin, end);
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#if HWY_ARCH_X86
#include <pmmintrin.h>
#endif

namespace karat {
namespace {

// A channel that many layers leave out decays into denormals, which x86 can take a hundred cycles over.
// Flushing them is far too small a change to reach a byte.
class FlushDenormals {
#if HWY_ARCH_X86
 public:
  FlushDenormals() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~FlushDenormals() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace

HWY_EXPORT(shadeTilesForTarget);

void shadeTiles(const TileJob& job, size_t begin, size_t end) {
  [[maybe_unused]] const FlushDenormals flush;
  HWY_DYNAMIC_DISPATCH(shadeTilesForTarget)(job, begin, end);
}

}  // namespace karat
#endif
