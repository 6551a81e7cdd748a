// Draws distance-field shapes on a tile. For each shape it first sorts the tile's blocks, all at once, into
// those that are untouched, solid, or on an edge, and then runs the cheapest loop that gives each kind its
// exact pixels.
#if defined(KARAT_KERNEL_CPU_SDF_PAINTER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_SDF_PAINTER_INL_H_
#undef KARAT_KERNEL_CPU_SDF_PAINTER_INL_H_
#else
#define KARAT_KERNEL_CPU_SDF_PAINTER_INL_H_
#endif

#include <cmath>

#include "kernel/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

template <bool kOpaque>
class SdfPainter {
 public:
  HWY_INLINE SdfPainter(const TilePlace& place, Layer<kOpaque>& layer, const GlowLadder* ladders,
                        Lights lights)
      : place_(place), layer_(&layer), ladders_(ladders), lights_(lights) {}

  // For the shapes that follow; any glow must be finished.
  HWY_INLINE void drawOn(Layer<kOpaque>& layer) { layer_ = &layer; }

  HWY_INLINE void draw(const Shape& shape) {
    const Blocks blocks = place_.blocksUnder(shape);
    const uint kind = shape.style & kKindMask;
    if (kind == kGlowSegment) return addGlowSegment(shape, blocks);
    finishGlow();
    if (kind == kDisc) return drawDisc(shape, blocks);
    if (isBox(kind)) return drawBox(shape, blocks);
    drawOther(shape, blocks);
  }

  // Call it before anything else touches the layer.
  HWY_INLINE void finishGlow() {
    if (glowing_ != 0) blendGlow();
  }

 private:
  // Up to this many blocks, shading them all is quicker than sorting them.
  static constexpr int kFewBlocks = kLanes >= 16 ? 9 : 6;

  // How much a coordinate of the shape's space can differ between a block's middle and its pixels.
  static HWY_INLINE float blockMargin(const Shape& shape) {
    return (1.5f + kCullingSlack) * (std::abs(shape.axisX) + std::abs(shape.axisY));
  }

  // The same for a distance, in a shape of the given size.
  static HWY_INLINE float radialMargin(const Shape& shape, float size) {
    return 1.4143f * blockMargin(shape) + size * (kCullingGrowth - 1);
  }

  template <typename Depth>
  HWY_INLINE void shade(const Shape& shape, Blocks blocks, Depth depth) {
    const TilePlace& place = place_;
    Layer<kOpaque>& layer = *layer_;
    const Ink ink = inkOfShape(shape, lights_);
    layer.markDrawn(blocks);
    if (HWY_UNLIKELY(shape.style & kClipped)) {
      return forEachPartRolled(blocks, [&](Part part) KARAT_VECTOR_LAMBDA {
        const F x = place.x(part);
        const F y = place.y(part);
        const F clipped = select(insideBounds(shape, x, y), depth(x, y), 0.0f);
        layer.set(part, blend(layer.get(part), ink, opacityAt(clipped, shape.alpha)));
      });
    }
    forEachPart(blocks, [&](Part part) KARAT_VECTOR_LAMBDA {
      layer.set(part,
                blend(layer.get(part), ink, opacityAt(depth(place.x(part), place.y(part)), shape.alpha)));
    });
  }

  HWY_NOINLINE void fill(const Shape shape, Blocks blocks) {
    shade(shape, blocks, [](F, F) KARAT_VECTOR_LAMBDA { return F(1.0f); });
  }

  // The shape is taken by value throughout, so that stores to the tile cannot alias its fields.
  HWY_INLINE void drawDisc(const Shape shape, Blocks blocks) {
    if (std::popcount(blocks) > kFewBlocks) {
      const float margin = radialMargin(shape, shape.reach);
      const float outer = shape.reach + margin;
      const float inner = std::max(shape.reach - margin - 1, 0.0f);
      Blocks touched = 0;
      Blocks solid = 0;
      place_.forBlockMiddles([&](F x, F y, int first) KARAT_VECTOR_LAMBDA {
        const F squared = squaredRadius(shape, x, y);
        touched |= bitsOf(squared < outer * outer) << first;
        solid |= bitsOf(squared < inner * inner) << first;
      });
      if (solid != 0) fill(shape, blocks & solid);
      blocks &= touched & ~solid;
    }
    shade(shape, blocks, [&](F x, F y) KARAT_VECTOR_LAMBDA { return discDepth(shape, x, y); });
  }

  HWY_NOINLINE void drawBox(const Shape shape, Blocks blocks) {
    if (std::popcount(blocks) > 4) {
      const float margin = blockMargin(shape);
      const float halfHeight = halfHeightOf(shape);
      const float outer = halfHeight * kCullingGrowth + margin;
      const float body = shape.reach * (2 - kCullingGrowth) - std::max(cornerOf(shape), 1.0f) - margin;
      Blocks touched = 0;
      Blocks clearOfEnds = 0;
      place_.forBlockMiddles([&](F x, F y, int first) KARAT_VECTOR_LAMBDA {
        touched |= bitsOf(abs(across(shape, x, y)) < outer) << first;
        clearOfEnds |= bitsOf(abs(along(shape, x, y)) < body) << first;
      });
      Blocks sides = blocks & touched & clearOfEnds;
      blocks &= touched & ~clearOfEnds;

      const float inner = halfHeight * (2 - kCullingGrowth) - 1 - margin;
      if (inner > 0) {
        const Blocks solid = sides & blocksNearAxis(shape, inner);
        fill(shape, solid);
        sides &= ~solid;
      }
      shade(shape, sides, [&](F x, F y) KARAT_VECTOR_LAMBDA { return boxSideDepth(shape, x, y); });
    }
    shade(shape, blocks, [&](F x, F y) KARAT_VECTOR_LAMBDA { return boxDepth(shape, x, y); });
  }

  HWY_INLINE Blocks blocksNearAxis(const Shape& shape, float distance) const {
    Blocks near = 0;
    place_.forBlockMiddles([&](F x, F y, int first) KARAT_VECTOR_LAMBDA {
      near |= bitsOf(abs(across(shape, x, y)) < distance) << first;
    });
    return near;
  }

  template <typename Depth>
  HWY_INLINE void drawByDepth(const Shape& shape, Blocks blocks, float size, Depth depth) {
    if (std::popcount(blocks) > 2 * kFewBlocks) {
      const float margin = radialMargin(shape, size);
      Blocks touched = 0;
      Blocks solid = 0;
      place_.forBlockMiddles([&](F x, F y, int first) KARAT_VECTOR_LAMBDA {
        const F middle = depth(x, y);
        touched |= bitsOf(middle > -margin) << first;
        solid |= bitsOf(middle > 1 + margin) << first;
      });
      if (solid != 0) fill(shape, blocks & solid);
      blocks &= touched & ~solid;
    }
    shade(shape, blocks, depth);
  }

  HWY_NOINLINE void drawOther(const Shape shape, Blocks blocks) {
    const float size = shape.reach + shape.girth;
    switch (shape.style & kKindMask) {
      case kRing:
        return drawByDepth(shape, blocks, size,
                           [&](F x, F y) KARAT_VECTOR_LAMBDA { return ringDepth(shape, x, y); });
      case kTriangle:
        return drawByDepth(shape, blocks, size,
                           [&](F x, F y) KARAT_VECTOR_LAMBDA { return triangleDepth(shape, x, y); });
      default:
        return shade(shape, blocks, [&](F x, F y) KARAT_VECTOR_LAMBDA { return vastDepth(shape, x, y); });
    }
  }

  HWY_INLINE float* glowAt(Part part) { return glow_[part.block] + part.firstPixel; }

  HWY_NOINLINE void addGlowSegment(const Shape shape, Blocks blocks) {
    if (shape.style >> 8 != stroke_) finishGlow();
    stroke_ = shape.style >> 8;
    blocks &= blocksNearAxis(shape, shape.girth * kCullingGrowth + blockMargin(shape));

    const TilePlace& place = place_;
    const auto squaredDistance = [&](Part part) KARAT_VECTOR_LAMBDA {
      const F squared = squaredDistanceToSegment(shape, place.x(part), place.y(part));
      if (HWY_LIKELY(!(shape.style & kClipped))) return squared;
      return select(insideBounds(shape, place.x(part), place.y(part)), squared, kBeyondAnyGlow);
    };
    forEachPart(blocks & ~glowing_,
                [&](Part part) KARAT_VECTOR_LAMBDA { store(squaredDistance(part), glowAt(part)); });
    forEachPart(blocks & glowing_, [&](Part part) KARAT_VECTOR_LAMBDA {
      store(min(load(glowAt(part)), squaredDistance(part)), glowAt(part));
    });
    glowing_ |= blocks;
  }

  // One distance serves all passes, and each pass finds the blocks that the next, narrower one reaches.
  HWY_NOINLINE void blendGlow() {
    Layer<kOpaque>& layer = *layer_;
    const GlowLadder& ladder = ladders_[stroke_];
    const GlowPass core = ladder.passes[kGlowPassCount - 1];
    const auto markIfWithin = [](Blocks& blocks, Part part, F distance, float rim) KARAT_VECTOR_LAMBDA {
      blocks |= Blocks{bitsOf(distance < rim) != 0} << part.block;
    };

    Blocks reached = 0;
    const float outermostRim = ladder.passes[0].rim;
    forEachPart(glowing_, [&](Part part) KARAT_VECTOR_LAMBDA {
      const F distance = glowDistance(core, load(glowAt(part)));
      store(distance, glowAt(part));
      markIfWithin(reached, part, distance, outermostRim);
    });
    glowing_ = 0;
    layer.markDrawn(reached);

    for (int i = 0; i < kGlowPassCount; ++i) {
      const GlowPass pass = ladder.passes[i];
      const float nextRim = ladder.passes[std::min(i + 1, kGlowPassCount - 1)].rim;
      forEachPart(std::exchange(reached, 0), [&](Part part) KARAT_VECTOR_LAMBDA {
        const F distance = load(glowAt(part));
        layer.set(part, blendGlowPass(layer.get(part), pass, distance));
        markIfWithin(reached, part, distance, nextRim);
      });
    }
  }

  // For the blocks in glowing_, the least squared distance to the open stroke.
  alignas(64) float glow_[kBlockCount][kBlockPixels];
  Blocks glowing_ = 0;
  uint stroke_ = 0;
  const TilePlace& place_;
  Layer<kOpaque>* layer_;
  const GlowLadder* ladders_;
  Lights lights_;
};

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
