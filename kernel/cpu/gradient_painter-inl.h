// Draws the common gradients on a tile. The range of the tile's offsets tells how many pieces of the ramp a
// pixel must choose between: most often one.
#if defined(KARAT_KERNEL_CPU_GRADIENT_PAINTER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_GRADIENT_PAINTER_INL_H_
#undef KARAT_KERNEL_CPU_GRADIENT_PAINTER_INL_H_
#else
#define KARAT_KERNEL_CPU_GRADIENT_PAINTER_INL_H_
#endif

#include <cmath>

#include "kernel/cpu/ramp-inl.h"
#include "kernel/cpu/tile_coverage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

struct OffsetRange {
  float low;
  float high;
};

// Before they are extended, with room for rounding.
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

// Unless circles are turned or skewed, one term of a squared distance goes by the column and one by the row.
class UprightCircles {
 public:
  static HWY_INLINE bool suit(const PaintRecord& paint) {
    return paint.paintFromCanvas[1] == 0 && paint.paintFromCanvas[2] == 0;
  }

  HWY_INLINE UprightCircles(const PaintRecord& paint, const TilePlace& place) {
    for (int i = 0; i < 8; ++i) {
      for (int first = 0; first < kBlockPixels; first += kLanes) {
        const Part onDiagonal{9 * i, first};
        const F u = paintPointOf(paint, place.x(onDiagonal), 0.0f).u;
        const F v = paintPointOf(paint, 0.0f, place.y(onDiagonal)).v;
        if (first < 4) store(u * u, across_[i] + first);
        store(v * v, down_[i] + first);
      }
    }
  }

  HWY_INLINE F squaredDistance(Part part) const {
    return load(across_[part.block & 7] + part.firstPixel % 4) +
           load(down_[part.block >> 3] + part.firstPixel);
  }

 private:
  alignas(64) float across_[8][kBlockPixels];
  alignas(64) float down_[8][kBlockPixels];
};

// For a linear or concentric gradient that is neither lit nor clipped.
template <bool kOpaque>
class GradientPainter {
 public:
  HWY_INLINE GradientPainter(const PaintRecord& paint, const TileCoverage& coverage, const TilePlace& place,
                             const SideStore& side, Layer<kOpaque>& layer)
      : paint_(paint),
        coverage_(coverage),
        ramp_(side.as<RampPiece>(paint.data), paint.width),
        place_(place),
        layer_(layer) {}

  // The area holds all the covered blocks, which the caller marks as drawn.
  HWY_INLINE void draw(const PixelRect& area) const {
    const OffsetRange range = offsetsWithin(paint_, area);
    const RampPiece* const first = pieceAt(ramp_, range.low);
    const RampPiece* const last = pieceAt(ramp_, range.high);
    const bool simple = (paint_.flags & kExtendMask) == kPad && last - first <= (kLanes >= 4 ? 1 : 0) &&
                        (paint_.kind == kLinear || UprightCircles::suit(paint_));
    // On a copy, so that this one can stay in registers.
    if (!simple) return GradientPainter(*this).drawInTwoLoops();
    if (paint_.kind == kLinear) {
      return drawAtOnce(first, last, [&](Part part) KARAT_VECTOR_LAMBDA {
        return gradientOffset(paint_, kLinear, place_.x(part), place_.y(part));
      });
    }
    const UprightCircles circles(paint_, place_);
    drawAtOnce(first, last, [&](Part part) KARAT_VECTOR_LAMBDA {
      return concentricOffset(paint_, circles.squaredDistance(part));
    });
  }

 private:
  template <bool kStaggered, typename OffsetAt, typename TintAt>
  HWY_INLINE void blendWith(OffsetAt offsetAt, TintAt tintAt) const {
    const auto blendAt = [&](Part part, F offset, F opacity) KARAT_VECTOR_LAMBDA {
      layer_.set(part, blendGradient(layer_.get(part), kLinear, offset, tintAt(offset), opacity));
    };
    const F full = coverage_.solidOpacity();
    if constexpr (kStaggered) {
      forEachPartStaggered(coverage_.solid(), offsetAt,
                           [&](Part part, F offset) KARAT_VECTOR_LAMBDA { blendAt(part, offset, full); });
    } else {
      forEachPartRolled(coverage_.solid(),
                        [&](Part part) KARAT_VECTOR_LAMBDA { blendAt(part, offsetAt(part), full); });
    }
    forEachPartRolled(coverage_.edges(), [&](Part part) KARAT_VECTOR_LAMBDA {
      blendAt(part, offsetAt(part), coverage_.edgeOpacity(part));
    });
  }

  // Within one piece or two.
  template <typename OffsetAt>
  HWY_INLINE void drawAtOnce(const RampPiece* first, const RampPiece* last, OffsetAt offsetAt) const {
    if (first == last) {
      const RampPiece piece = *first;
      return blendWith<true>(offsetAt, [&](F offset) KARAT_VECTOR_LAMBDA { return rampTint(piece, offset); });
    }
    const RampWindow<2> window(first, last);
    blendWith<true>(offsetAt, [&](F offset) KARAT_VECTOR_LAMBDA { return window.tintAt(offset); });
  }

  HWY_NOINLINE void drawInTwoLoops() const {
    TileValues offsets;
    F low = kEndless;
    F high = -kEndless;
    const auto findOffsets = [&](uint kind) KARAT_VECTOR_LAMBDA {
      forEachPartRolled(coverage_.blocks(), [&](Part part) KARAT_VECTOR_LAMBDA {
        const F offset = extendedOffset(paint_, gradientOffset(paint_, kind, place_.x(part), place_.y(part)));
        offsets.set(part, offset);
        low = min(low, offset);
        high = max(high, offset);
      });
    };
    paint_.kind == kLinear ? findOffsets(kLinear) : findOffsets(kConcentric);

    const RampPiece* const first = pieceAt(ramp_, hn::GetLane(hn::MinOfLanes(kFloats, low.raw)));
    const RampPiece* const last = pieceAt(ramp_, hn::GetLane(hn::MaxOfLanes(kFloats, high.raw)));
    const auto stored = [&](Part part) KARAT_VECTOR_LAMBDA { return offsets[part]; };
    if (first == last) {
      const RampPiece piece = *first;
      return blendWith<false>(stored, [&](F offset) KARAT_VECTOR_LAMBDA { return rampTint(piece, offset); });
    }
    if (kLanes >= 4 && last - first < 16) {
      // Four pieces at a time. A pixel that lies in others is left as it is.
      for (ptrdiff_t done = 0; done <= last - first; done += 4) {
        const RampWindow<4> window(first + done, last);
        const F from = done == 0 ? -kEndless : first[done].start;
        const F to = done + 4 > last - first ? kEndless : first[done + 4].start;
        blendWith<false>(stored, [&](F offset) KARAT_VECTOR_LAMBDA {
          Tint tint = window.tintAt(min(max(offset, from), to));
          tint.alpha = select(between(offset, from, to), tint.alpha, 0.0f);
          return tint;
        });
      }
      return;
    }
    RampCursor cursor(ramp_);
    blendWith<false>(stored, [&](F offset) KARAT_VECTOR_LAMBDA { return cursor.tintAt(offset); });
  }

  // Copies, which stores to the tile cannot alias.
  PaintRecord paint_;
  TileCoverage coverage_;
  std::span<const RampPiece> ramp_;
  const TilePlace& place_;
  Layer<kOpaque>& layer_;
};

template <bool kOpaque>
HWY_NOINLINE void drawGradient(const Shape& shape, const PaintRecord& paint, const TileCoverage& coverage,
                               const TilePlace& place, const SideStore& side, Layer<kOpaque>& layer) {
  const PixelRect area = intersect(boundsOf(shape), place.area());
  GradientPainter<kOpaque>(paint, coverage, place, side, layer)
      .draw({area.left & -4, area.top & -4, (area.right + 3) & -4, (area.bottom + 3) & -4});
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
