// Draws the common gradients on a tile. The range of the tile's offsets tells how many pieces of the ramp a
// pixel must choose between: most often one.
#if defined(KARAT_KERNEL_CPU_GRADIENT_PAINTER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_GRADIENT_PAINTER_INL_H_
#undef KARAT_KERNEL_CPU_GRADIENT_PAINTER_INL_H_
#else
#define KARAT_KERNEL_CPU_GRADIENT_PAINTER_INL_H_
#endif

#include <cmath>
#include <tuple>

#include "kernel/cpu/ramp-inl.h"
#include "kernel/cpu/tile_coverage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

struct OffsetRange {
  float low;
  float high;
};

// Before they are extended, with room for rounding and for a rough root.
HWY_INLINE OffsetRange offsetsWithin(const PaintRecord& paint, const PixelRect& area) {
  const float x = 0.5f * static_cast<float>(area.left + area.right);
  const float y = 0.5f * static_cast<float>(area.top + area.bottom);
  const float halfWidth = 0.5f * static_cast<float>(area.width()) + 1e-6f * x;
  const float halfHeight = 0.5f * static_cast<float>(area.height()) + 1e-6f * y;
  const auto coordinate = [&](int axis) {
    const float* const terms = paint.paintFromCanvas + axis;
    const float middle = x * terms[0] + y * terms[2] + terms[4];
    const float stray =
        halfWidth * std::abs(terms[0]) + halfHeight * std::abs(terms[2]) + 1e-6f * std::abs(terms[4]);
    return OffsetRange{middle - stray, middle + stray};
  };
  const OffsetRange u = coordinate(0);
  if (paint.kind == kLinear) return u;

  const OffsetRange v = coordinate(1);
  // Twice the greater of a value and 0, without a branch.
  const auto positive = [](float value) { return value + std::abs(value); };
  const auto nearest = [&](OffsetRange range) {
    return 0.5f * (positive(range.low) + positive(-range.high));
  };
  const auto furthest = [](OffsetRange range) { return std::max(-range.low, range.high); };
  const auto offsetAt = [&](float across, float down, float slack) {
    return std::sqrt(across * across + down * down) * slack * paint.values[0] + paint.values[1];
  };
  const float inner = offsetAt(nearest(u), nearest(v), 2 - kCullingGrowth);
  const float outer = offsetAt(furthest(u), furthest(v), kCullingGrowth);
  return {std::min(inner, outer), std::max(inner, outer)};
}

template <typename OffsetAt>
HWY_INLINE void storeOffsets(Blocks blocks, TileValues& offsets, OffsetAt offsetAt) {
  forEachPart(blocks, [&](Part part) KARAT_VECTOR_LAMBDA { offsets.set(part, offsetAt(part)); });
}

// Unless circles are turned or skewed, one term of a squared distance goes by the column and one by the row.
HWY_INLINE void storeUprightOffsets(const PaintRecord& paint, const TilePlace& place, Blocks blocks,
                                    TileValues& offsets) {
  alignas(64) float across[8][kBlockPixels];
  alignas(64) float down[8][kBlockPixels];
  for (int i = 0; i < 8; ++i) {
    for (int first = 0; first < kBlockPixels; first += kLanes) {
      const Part onDiagonal{9 * i, first};
      const F u = paintPointOf(paint, place.x(onDiagonal), 0.0f).u;
      const F v = paintPointOf(paint, 0.0f, place.y(onDiagonal)).v;
      if (first < 4) store(u * u, across[i] + first);
      store(v * v, down[i] + first);
    }
  }
  storeOffsets(blocks, offsets, [&](Part part) KARAT_VECTOR_LAMBDA {
    return concentricOffset(paint, load(across[part.block & 7] + part.firstPixel % 4) +
                                       load(down[part.block >> 3] + part.firstPixel));
  });
}

HWY_INLINE void findOffsets(const PaintRecord paint, const TilePlace& place, Blocks blocks,
                            TileValues& offsets) {
  const auto ofKind = [&](uint kind) KARAT_VECTOR_LAMBDA {
    storeOffsets(blocks, offsets, [&](Part part) KARAT_VECTOR_LAMBDA {
      return gradientOffset(paint, kind, place.x(part), place.y(part));
    });
  };
  if (paint.kind == kLinear) return ofKind(kLinear);
  if (paint.paintFromCanvas[1] != 0 || paint.paintFromCanvas[2] != 0) return ofKind(kConcentric);
  storeUprightOffsets(paint, place, blocks, offsets);
}

HWY_INLINE OffsetRange extendOffsets(const PaintRecord paint, Blocks blocks, TileValues& offsets) {
  F low = kEndless;
  F high = -kEndless;
  storeOffsets(blocks, offsets, [&](Part part) KARAT_VECTOR_LAMBDA {
    const F offset = extendedOffset(paint, offsets[part]);
    low = min(low, offset);
    high = max(high, offset);
    return offset;
  });
  return {hn::GetLane(hn::MinOfLanes(kFloats, low.raw)), hn::GetLane(hn::MaxOfLanes(kFloats, high.raw))};
}

// For a linear or concentric gradient that is neither lit nor clipped. `area` holds all that shows of its
// blocks, which the caller marks as drawn.
template <bool kOpaque>
HWY_NOINLINE void drawGradient(const PaintRecord& paint, const PixelRect& area, const TileCoverage coverage,
                               const TilePlace& place, const SideStore& side, Layer<kOpaque>& layer) {
  const std::span ramp(side.as<RampPiece>(paint.data), paint.width);
  const auto piecesOf = [&](OffsetRange range) {
    return std::pair(pieceAt(ramp, range.low), pieceAt(ramp, range.high));
  };
  auto [first, last] = piecesOf(offsetsWithin(paint, area));
  if (first == last && paint.kind == kLinear && (paint.flags & kExtendMask) == kPad) {
    const RampPiece piece = *first;
    const PaintRecord local = paint;
    return coverage.forAll([&](Part part, F opacity) KARAT_VECTOR_LAMBDA {
      const F offset = gradientOffset(local, kLinear, place.x(part), place.y(part));
      layer.set(part, blendGradient(layer.get(part), kLinear, offset, rampTint(piece, offset), opacity));
    });
  }
  TileValues offsets;
  findOffsets(paint, place, coverage.blocks(), offsets);
  if ((paint.flags & kExtendMask) != kPad)
    std::tie(first, last) = piecesOf(extendOffsets(paint, coverage.blocks(), offsets));

  const auto blendWith = [&](auto tintAt) KARAT_VECTOR_LAMBDA {
    coverage.forAll([&](Part part, F opacity) KARAT_VECTOR_LAMBDA {
      layer.set(part, blendGradient(layer.get(part), kLinear, offsets[part], tintAt(offsets[part]), opacity));
    });
  };
  if (first == last) {
    const RampPiece piece = *first;
    blendWith([&](F offset) KARAT_VECTOR_LAMBDA { return rampTint(piece, offset); });
  } else if (kLanes >= 4 && last - first < 2) {
    const RampWindow<2> window(first, last);
    blendWith([&](F offset) KARAT_VECTOR_LAMBDA { return window.tintAt(offset); });
  } else if (kLanes >= 4 && last - first < 4) {
    const RampWindow<4> window(first, last);
    blendWith([&](F offset) KARAT_VECTOR_LAMBDA { return window.tintAt(offset); });
  } else {
    RampCursor cursor(ramp);
    blendWith([&](F offset) KARAT_VECTOR_LAMBDA { return cursor.tintAt(offset); });
  }
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
