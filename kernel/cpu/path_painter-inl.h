// Draws a path's coverage on a tile, in a colour or a paint.
#if defined(KARAT_KERNEL_CPU_PATH_PAINTER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_PATH_PAINTER_INL_H_
#undef KARAT_KERNEL_CPU_PATH_PAINTER_INL_H_
#else
#define KARAT_KERNEL_CPU_PATH_PAINTER_INL_H_
#endif

#include "kernel/cpu/cell_painter-inl.h"
#include "kernel/cpu/ramp-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

template <bool kOpaque>
class PathPainter {
 public:
  HWY_INLINE PathPainter(const TilePlace& place, const TileJob& job)
      : place_(place), side_(*job.list.side), lights_(job.lights()), job_(job) {}

  HWY_NOINLINE void draw(const Shape shape, Layer<kOpaque>& layer) const {
    Coverage coverage{place_.blocksUnder(shape), kAllBlocks, 0, nullptr};
    if ((shape.style & kKindMask) == kCoverage) {
      const auto* sets = side_.as<Blocks>(addressIn(shape.reach));
      coverage = {coverage.wanted & (sets[0] | sets[1]), sets[0], sets[1],
                  reinterpret_cast<const uint8_t*>(sets + 2)};
    }
    layer.markDrawn(coverage.wanted);
    if (HWY_UNLIKELY(shape.style & (kPainted | kClipped))) {
      if ((shape.style & kPainted) && side_.as<PaintRecord>(addressIn(shape.girth))->kind == kCells)
        return drawCells(shape, place_, job_, layer);
      return drawInGeneral(shape, coverage, layer);
    }

    const Ink ink = inkOfShape(shape, lights_);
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
    alignas(64) float opacities[kBlockCount * kBlockPixels];
    const auto at = [&](Part part) { return opacities + part.index(); };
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
    const Ink ink = inkOfShape(shape, lights_);
    if (!(shape.style & kPainted)) {
      return paintWith([&](Pixel pixel, F, F, F opacity)
                           KARAT_VECTOR_LAMBDA { return blend(pixel, ink, opacity); });
    }

    const PaintRecord paint = *side_.as<PaintRecord>(addressIn(shape.girth));
    if ((paint.kind == kLinear || paint.kind == kConcentric) && !isLit(shape))
      return drawSmoothGradient(paint, coverage.wanted, opacities, layer);
    const Lights lights = lights_;
    switch (paint.kind) {
      case kBlurredRect:
        return paintWith([&](Pixel pixel, F x, F y, F opacity) KARAT_VECTOR_LAMBDA {
          return blend(pixel, ink, blurredRectAlpha(paint, x, y) * opacity);
        });
      case kImage:
      case kTarget: {
        const Texels texels = paint.kind == kImage ? side_.at(paint.data) : job_.inputs[paint.data];
        return paintWith([&](Pixel pixel, F x, F y, F opacity) KARAT_VECTOR_LAMBDA {
          return blendTexture(pixel, shape, lights, paint, texels, x, y, opacity);
        });
      }
      default: {
        RampCursor ramp(side_.as<RampPiece>(paint.data), paint.width);
        return paintWith([&](Pixel pixel, F x, F y, F opacity) KARAT_VECTOR_LAMBDA {
          const F offset = gradientOffset(paint, paint.kind, x, y);
          Tint tint = ramp.tintAt(extendedOffset(paint, offset));
          tint.ink = litInk(tint.ink, shape, lights);
          return blendGradient(pixel, paint.kind, offset, tint, opacity);
        });
      }
    }
  }

  // The common gradients. Offsets get a loop of their own, because a pixel's whole chain of operations is too
  // long for the processor to overlap with the next one's.
  HWY_NOINLINE void drawSmoothGradient(const PaintRecord paint, Blocks blocks, const float* opacities,
                                       Layer<kOpaque>& layer) const {
    const TilePlace& place = place_;
    alignas(64) float offsets[kBlockCount * kBlockPixels];
    const auto findOffsets = [&](uint kind) KARAT_VECTOR_LAMBDA {
      forEachPart(blocks, [&](Part part) KARAT_VECTOR_LAMBDA {
        store(gradientOffset(paint, kind, place.x(part), place.y(part)), offsets + part.index());
      });
    };
    paint.kind == kLinear ? findOffsets(kLinear) : findOffsets(kConcentric);
    forEachPart((paint.flags & kExtendMask) == kPad ? 0 : blocks, [&](Part part) KARAT_VECTOR_LAMBDA {
      store(extendedOffset(paint, load(offsets + part.index())), offsets + part.index());
    });

    const auto blendWith = [&](Blocks some, auto tintAt) KARAT_VECTOR_LAMBDA {
      forEachPart(some, [&](Part part) KARAT_VECTOR_LAMBDA {
        const F offset = load(offsets + part.index());
        layer.set(part, blendGradient(layer.get(part), kLinear, offset, tintAt(offset),
                                      load(opacities + part.index())));
      });
    };
    RampCursor ramp(side_.as<RampPiece>(paint.data), paint.width);
    const Blocks straddling = forEachWholePiece(
        paint, place, ramp, blocks, [&](const RampPiece piece, Blocks whole) KARAT_VECTOR_LAMBDA {
          blendWith(whole, [&](F offset) KARAT_VECTOR_LAMBDA { return rampTint(piece, offset); });
        });
    blendWith(straddling, [&](F offset) KARAT_VECTOR_LAMBDA { return ramp.tintAt(offset); });
  }

  const TilePlace& place_;
  const SideStore& side_;
  Lights lights_;
  const TileJob& job_;
};

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
