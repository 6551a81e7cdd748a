// Draws a path's coverage on a tile, in a colour or a paint.
#if defined(KARAT_KERNEL_CPU_PATH_PAINTER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_PATH_PAINTER_INL_H_
#undef KARAT_KERNEL_CPU_PATH_PAINTER_INL_H_
#else
#define KARAT_KERNEL_CPU_PATH_PAINTER_INL_H_
#endif

#include <limits>

#include "kernel/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

// Neighbouring pixels nearly always lie in one piece of a ramp, so the last piece is tried before any search.
class RampCursor {
 public:
  HWY_INLINE RampCursor(const RampPiece* pieces, uint count) : pieces_(pieces), count_(count) {}

  HWY_INLINE Tint tintAt(F offset) {
    Tint tint = rampTint(*piece_, offset);
    for (uint64_t left = kAllLanes & ~bitsOf(within(offset)); HWY_UNLIKELY(left != 0);) {
      alignas(64) float offsets[kLanes];
      store(offset, offsets);
      seek(offsets[firstOf(left)]);
      const B here = within(offset);
      const Tint other = rampTint(*piece_, offset);
      tint = {{select(here, other.ink.red, tint.ink.red), select(here, other.ink.green, tint.ink.green),
               select(here, other.ink.blue, tint.ink.blue)},
              select(here, other.alpha, tint.alpha)};
      left &= (left - 1) & ~bitsOf(here);
    }
    return tint;
  }

 private:
  static constexpr uint64_t kAllLanes = (uint64_t{1} << kLanes) - 1;
  static constexpr float kEndless = std::numeric_limits<float>::infinity();

  HWY_INLINE B within(F offset) const { return {hn::AndNot((offset < low_).raw, (offset < high_).raw)}; }

  HWY_INLINE void seek(float offset) {
    const RampPiece* next = pieces_ + 1;
    for (uint left = count_ - 1; left > 0;) {
      const bool passed = next[left / 2].start <= offset;
      next += passed ? left / 2 + 1 : 0;
      left = passed ? (left - 1) / 2 : left / 2;
    }
    piece_ = next - 1;
    low_ = piece_ == pieces_ ? -kEndless : piece_->start;
    high_ = next == pieces_ + count_ ? kEndless : next->start;
  }

  const RampPiece* pieces_;
  uint count_;
  const RampPiece* piece_ = pieces_;
  float low_ = 0;
  float high_ = 0;
};

template <bool kOpaque>
class PathPainter {
 public:
  HWY_INLINE PathPainter(const TilePlace& place, const TileJob& job)
      : place_(place), side_(*job.list.side), job_(job) {}

  HWY_NOINLINE void draw(const Shape shape, Layer<kOpaque>& layer) const {
    Coverage coverage{place_.blocksUnder(shape), kAllBlocks, 0, nullptr};
    if ((shape.style & kKindMask) == kCoverage) {
      const auto* sets = side_.as<Blocks>(addressIn(shape.reach));
      coverage = {coverage.wanted & (sets[0] | sets[1]), sets[0], sets[1],
                  reinterpret_cast<const uint8_t*>(sets + 2)};
    }
    layer.markDrawn(coverage.wanted);
    if (HWY_UNLIKELY(shape.style & (kPainted | kClipped))) return drawInGeneral(shape, coverage, layer);

    const Ink ink = inkOf(shape.style);
    const F full = opacityOfCoverage(255.0f, shape.alpha);
    forEachPart(coverage.solid & coverage.wanted,
                [&](Part part) KARAT_VECTOR_LAMBDA { layer.set(part, blend(layer.get(part), ink, full)); });
    forEachPart(coverage.edges & coverage.wanted, [&](Part part) KARAT_VECTOR_LAMBDA {
      layer.set(part, blend(layer.get(part), ink, opacityOfCoverage(coverage.onEdge(part), shape.alpha)));
    });
  }

 private:
  struct Coverage {
    Blocks wanted;
    Blocks solid;
    Blocks edges;
    const uint8_t* bytes;

    HWY_INLINE F onEdge(Part part) const {
      const int earlier = std::popcount(edges & ~(kAllBlocks << part.block));
      const hn::Rebind<uint8_t, decltype(kInts)> narrow;
      return hn::ConvertTo(
          kFloats, hn::PromoteTo(kInts, hn::LoadU(narrow, bytes + kBlockPixels * earlier + part.firstPixel)));
    }
  };

  // Edges and clips are settled first, so that each kind of paint needs only one loop.
  HWY_NOINLINE void drawInGeneral(const Shape shape, const Coverage coverage, Layer<kOpaque>& layer) const {
    const TilePlace& place = place_;
    alignas(64) float opacities[kBlockCount][kBlockPixels];
    const auto at = [&](Part part) { return opacities[part.block] + part.firstPixel; };
    const F full = opacityOfCoverage(255.0f, shape.alpha);
    forEachPart(coverage.solid & coverage.wanted,
                [&](Part part) KARAT_VECTOR_LAMBDA { store(full, at(part)); });
    forEachPart(coverage.edges & coverage.wanted, [&](Part part) KARAT_VECTOR_LAMBDA {
      store(opacityOfCoverage(coverage.onEdge(part), shape.alpha), at(part));
    });
    forEachPart(shape.style & kClipped ? coverage.wanted : 0, [&](Part part) KARAT_VECTOR_LAMBDA {
      store(select(insideBounds(shape, place.x(part), place.y(part)), load(at(part)), 0.0f), at(part));
    });

    const auto paintWith = [&](auto paint) KARAT_VECTOR_LAMBDA {
      forEachPartRolled(coverage.wanted, [&](Part part) KARAT_VECTOR_LAMBDA {
        layer.set(part, paint(layer.get(part), place.x(part), place.y(part), load(at(part))));
      });
    };
    const Ink ink = inkOf(shape.style);
    if (!(shape.style & kPainted)) {
      return paintWith([&](Pixel pixel, F, F, F opacity)
                           KARAT_VECTOR_LAMBDA { return blend(pixel, ink, opacity); });
    }

    const PaintRecord paint = *side_.as<PaintRecord>(addressIn(shape.girth));
    const auto gradient = [&](uint kind) KARAT_VECTOR_LAMBDA {
      RampCursor ramp(side_.as<RampPiece>(paint.data), paint.width);
      paintWith([&](Pixel pixel, F x, F y, F opacity) KARAT_VECTOR_LAMBDA {
        const F offset = gradientOffset(paint, kind, x, y);
        return blendGradient(pixel, kind, offset, ramp.tintAt(extendedOffset(paint, offset)), opacity);
      });
    };
    switch (paint.kind) {
      case kLinear:
        return gradient(kLinear);
      case kConcentric:
        return gradient(kConcentric);
      case kBlurredRect:
        return paintWith([&](Pixel pixel, F x, F y, F opacity) KARAT_VECTOR_LAMBDA {
          return blend(pixel, ink, blurredRectAlpha(paint, x, y) * opacity);
        });
      case kImage:
      case kTarget: {
        const Texels texels = paint.kind == kImage ? side_.at(paint.data) : job_.inputs[paint.data];
        return paintWith([&](Pixel pixel, F x, F y, F opacity) KARAT_VECTOR_LAMBDA {
          return blendTexture(pixel, shape, paint, texels, x, y, opacity);
        });
      }
      default:
        return gradient(paint.kind);
    }
  }

  const TilePlace& place_;
  const SideStore& side_;
  const TileJob& job_;
};

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
