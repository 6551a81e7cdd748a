// Draws a path's coverage on a tile, in a colour or a paint.
#if defined(KARAT_KERNEL_CPU_PATH_PAINTER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_PATH_PAINTER_INL_H_
#undef KARAT_KERNEL_CPU_PATH_PAINTER_INL_H_
#else
#define KARAT_KERNEL_CPU_PATH_PAINTER_INL_H_
#endif

#include "kernel/cpu/cell_painter-inl.h"
#include "kernel/cpu/gradient_painter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

template <bool kOpaque>
class PathPainter {
 public:
  HWY_INLINE PathPainter(const TilePlace& place, const TileJob& job)
      : place_(place), side_(*job.list.side), lights_(job.lights()), job_(job) {}

  // `blocks` are those under the shape's bounds.
  HWY_NOINLINE void draw(const Shape& shape, Blocks blocks, Layer<kOpaque>& layer) const {
    const TileCoverage coverage(shape, blocks, side_);
    if (HWY_UNLIKELY(shape.style & (kPainted | kClipped))) return drawSpecial(shape, coverage, layer);

    const Ink ink = inkOfShape(shape, lights_);
    layer.markDrawn(coverage.edges());
    forEachPart(coverage.edges(), [&](Part part) KARAT_VECTOR_LAMBDA {
      layer.set(part, blend(layer.get(part), ink, coverage.edgeOpacity(part)));
    });
    layer.fill(coverage.solid(), ink, coverage.solidOpacity());
  }

 private:
  HWY_INLINE void drawSpecial(const Shape& shape, const TileCoverage& coverage, Layer<kOpaque>& layer) const {
    if (coverage.blocks() == 0) return;
    layer.markDrawn(coverage.blocks());
    if (shape.style & kPainted) {
      const PaintRecord& paint = *side_.as<PaintRecord>(addressIn(shape.girth));
      if (paint.kind == kCells) return drawCells(shape, place_, job_, layer);
      if ((paint.kind == kLinear || paint.kind == kConcentric) && !(shape.style & (kLit | kClipped)))
        return drawGradient(shape, paint, coverage, place_, side_, layer);
    }
    drawInGeneral(shape, coverage, layer);
  }

  // Edges and clips are settled first, so that each kind of paint needs only one loop.
  HWY_NOINLINE void drawInGeneral(const Shape shape, const TileCoverage coverage,
                                  Layer<kOpaque>& layer) const {
    const TilePlace& place = place_;
    TileValues opacities;
    const F full = coverage.solidOpacity();
    forEachPart(coverage.solid(), [&](Part part) KARAT_VECTOR_LAMBDA { opacities.set(part, full); });
    forEachPart(coverage.edges(),
                [&](Part part) KARAT_VECTOR_LAMBDA { opacities.set(part, coverage.edgeOpacity(part)); });
    forEachPart(shape.style & kClipped ? coverage.blocks() : 0, [&](Part part) KARAT_VECTOR_LAMBDA {
      opacities.set(part, select(insideBounds(shape, place.x(part), place.y(part)), opacities[part], 0.0f));
    });

    const auto paintWith = [&](auto paint) KARAT_VECTOR_LAMBDA {
      forEachPartRolled(coverage.blocks(), [&](Part part) KARAT_VECTOR_LAMBDA {
        layer.set(part, paint(layer.get(part), place.x(part), place.y(part), opacities[part]));
      });
    };
    const Ink ink = inkOfShape(shape, lights_);
    if (!(shape.style & kPainted)) {
      return paintWith([&](Pixel pixel, F, F, F opacity)
                           KARAT_VECTOR_LAMBDA { return blend(pixel, ink, opacity); });
    }

    const PaintRecord paint = *side_.as<PaintRecord>(addressIn(shape.girth));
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
        RampCursor ramp({side_.as<RampPiece>(paint.data), paint.width});
        return paintWith([&](Pixel pixel, F x, F y, F opacity) KARAT_VECTOR_LAMBDA {
          const F offset = gradientOffset(paint, paint.kind, x, y);
          Tint tint = ramp.tintAt(extendedOffset(paint, offset));
          tint.ink = litInk(tint.ink, shape, lights);
          return blendGradient(pixel, paint.kind, offset, tint, opacity);
        });
      }
    }
  }

  const TilePlace& place_;
  const SideStore& side_;
  Lights lights_;
  const TileJob& job_;
};

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
