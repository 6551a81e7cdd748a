// Draws distance-field shapes on a tile, with the cheapest loop that gives each part of a footprint its exact
// pixels.
#if defined(KARAT_KERNEL_CPU_SDF_PAINTER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_SDF_PAINTER_INL_H_
#undef KARAT_KERNEL_CPU_SDF_PAINTER_INL_H_
#else
#define KARAT_KERNEL_CPU_SDF_PAINTER_INL_H_
#endif

#include "kernel/cpu/footprint-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

template <bool kOpaque>
class SdfPainter {
 public:
  HWY_INLINE SdfPainter(const TilePlace& place, Layer<kOpaque>& layer, const GlowLadder* ladders,
                        Lights lights)
      : place_(place), layer_(&layer), ladders_(ladders), lights_(lights) {
    std::ranges::fill(glow_[kBlockCount - 1], 0.0f);
  }

  // For the shapes that follow; any glow must be finished.
  HWY_INLINE void drawOn(Layer<kOpaque>& layer) { layer_ = &layer; }

  HWY_INLINE void draw(const Shape& shape, const Footprint& footprint) {
    const uint kind = shape.style & kKindMask;
    if (kind == kGlowSegment) return addGlowSegment(shape, footprint.edges);
    finishGlow();
    if (kind == kDisc) {
      drawDisc(shape, footprint.edges);
    } else if (isBox(kind)) {
      drawBox(shape, footprint.edges, footprint.sides);
    } else {
      drawOther(shape, footprint.edges);
    }
    if (footprint.solid != 0) fill(shape, footprint.solid);
  }

  // Call it before anything else touches the layer.
  HWY_INLINE void finishGlow() {
    if (glowing_ != 0) blendGlow();
  }

 private:
  // Up to this many blocks of a ring or a triangle, shading them all is quicker than sorting them.
  static constexpr int kFewBlocks = kLanes >= 16 ? 18 : 12;

  // With many blocks and a depth that is slow to find, two short loops overlap better than one long one.
  template <bool kTwoLoops = false, typename Depth>
  HWY_INLINE void shade(const Shape& shape, Blocks blocks, Depth depth) {
    const TilePlace& place = place_;
    Layer<kOpaque>& layer = *layer_;
    const Ink ink = inkOfShape(shape, lights_);
    const auto depthAt = [&](Part part) KARAT_VECTOR_LAMBDA { return depth(place.x(part), place.y(part)); };
    const auto blendAt = [&](Part part, F deep) KARAT_VECTOR_LAMBDA {
      layer.set(part, blend(layer.get(part), ink, opacityAt(deep, shape.alpha)));
    };
    layer.markDrawn(blocks);
    if (HWY_UNLIKELY(shape.style & kClipped)) {
      forEachPartRolled(blocks, [&](Part part) KARAT_VECTOR_LAMBDA {
        blendAt(part, select(insideBounds(shape, place.x(part), place.y(part)), depthAt(part), 0.0f));
      });
    } else if constexpr (kTwoLoops) {
      TileValues depths;
      forEachPart(blocks, [&](Part part) KARAT_VECTOR_LAMBDA { depths.set(part, depthAt(part)); });
      forEachPart(blocks, [&](Part part) KARAT_VECTOR_LAMBDA { blendAt(part, depths[part]); });
    } else {
      forEachPart(blocks, [&](Part part) KARAT_VECTOR_LAMBDA { blendAt(part, depthAt(part)); });
    }
  }

  HWY_NOINLINE void fill(const Shape shape, Blocks blocks) {
    if (HWY_UNLIKELY(shape.style & kClipped))
      return shade(shape, blocks, [](F, F) KARAT_VECTOR_LAMBDA { return F(1.0f); });
    layer_->fill(blocks, inkOfShape(shape, lights_), opacityAt(1.0f, shape.alpha));
  }

  // The shape is taken by value throughout, so that stores to the tile cannot alias its fields.
  HWY_INLINE void drawDisc(const Shape shape, Blocks blocks) {
    const auto depth = [&](F x, F y) KARAT_VECTOR_LAMBDA { return discDepth(shape, x, y); };
    shape.reach > kRoughRootReach ? shade<true>(shape, blocks, depth) : shade(shape, blocks, depth);
  }

  HWY_NOINLINE void drawBox(const Shape shape, Blocks ends, Blocks sides) {
    shade(shape, sides, [&](F x, F y) KARAT_VECTOR_LAMBDA { return boxSideDepth(shape, x, y); });
    shade(shape, ends, [&](F x, F y) KARAT_VECTOR_LAMBDA { return boxDepth(shape, x, y); });
  }

  template <typename Depth>
  HWY_INLINE void drawByDepth(const Shape& shape, Blocks blocks, Depth depth) {
    const Footprint footprint = std::popcount(blocks) > kFewBlocks
                                    ? footprintByDepth(shape, place_, blocks, depth)
                                    : Footprint{blocks};
    shade<true>(shape, footprint.edges, depth);
    if (footprint.solid != 0) fill(shape, footprint.solid);
  }

  HWY_NOINLINE void drawOther(const Shape shape, Blocks blocks) {
    switch (shape.style & kKindMask) {
      case kRing:
        return drawByDepth(shape, blocks,
                           [&](F x, F y) KARAT_VECTOR_LAMBDA { return ringDepth(shape, x, y); });
      case kTriangle:
        return drawByDepth(shape, blocks,
                           [&](F x, F y) KARAT_VECTOR_LAMBDA { return triangleDepth(shape, x, y); });
      default:
        return shade(shape, blocks, [&](F x, F y) KARAT_VECTOR_LAMBDA { return vastDepth(shape, x, y); });
    }
  }

  HWY_INLINE float* glowAt(Part part) { return glow_[part.block] + part.firstPixel; }

  HWY_NOINLINE void addGlowSegment(const Shape shape, Blocks blocks) {
    if (shape.style >> 8 != stroke_) finishGlow();
    stroke_ = shape.style >> 8;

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
      forEachPartStaggered(
          std::exchange(reached, 0),
          [&](Part part) KARAT_VECTOR_LAMBDA { return glowOpacity(pass, load(glowAt(part))); },
          [&](Part part, F opacity) KARAT_VECTOR_LAMBDA {
            layer.set(part, blend(layer.get(part), glowInk(pass), opacity));
            markIfWithin(reached, part, load(glowAt(part)), nextRim);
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
