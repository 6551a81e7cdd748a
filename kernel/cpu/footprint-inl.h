// Sorts all of a tile's blocks at once into those that a shape leaves untouched, fills, or has an edge in.
#if defined(KARAT_KERNEL_CPU_FOOTPRINT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_FOOTPRINT_INL_H_
#undef KARAT_KERNEL_CPU_FOOTPRINT_INL_H_
#else
#define KARAT_KERNEL_CPU_FOOTPRINT_INL_H_
#endif

#include <cmath>

#include "kernel/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

// The sets are disjoint. A block may always be among the edges, so a shape that is not sorted has only those.
struct Footprint {
  Blocks edges;
  Blocks sides;  // of a box: edges that are clear of its ends
  Blocks solid;
};

// In pixels. For a shape that reaches less far, shading all blocks under it is quicker than sorting them.
inline constexpr float kLeastReachToSort = kLanes >= 16 ? 6 : 4.5F;

// How much a coordinate of the shape's space can differ between a block's middle and its pixels.
HWY_INLINE float blockMargin(const Shape& shape) {
  return (1.5f + kCullingSlack) * (std::abs(shape.axisX) + std::abs(shape.axisY));
}

// The same for a distance, in a shape of the given size.
HWY_INLINE float radialMargin(const Shape& shape, float size) {
  return 1.4143f * blockMargin(shape) + size * (kCullingGrowth - 1);
}

HWY_INLINE bool isWorthSorting(const Shape& shape) {
  return shape.reach > kLeastReachToSort * (std::abs(shape.axisX) + std::abs(shape.axisY));
}

HWY_INLINE Footprint discFootprint(const Shape& shape, const TilePlace& place, Blocks blocks) {
  const float margin = radialMargin(shape, shape.reach);
  const F outer = shape.reach + margin;
  const F inner = max(shape.reach - margin - 1, 0.0f);
  Blocks touched = 0;
  Blocks solid = 0;
  place.forBlockMiddles([&](F x, F y, int first) KARAT_VECTOR_LAMBDA {
    const F squared = squaredRadius(shape, x, y);
    touched |= bitsOf(squared < outer * outer) << first;
    solid |= bitsOf(squared < inner * inner) << first;
  });
  return {blocks & touched & ~solid, 0, blocks & solid};
}

HWY_INLINE Blocks blocksNearAxis(const Shape& shape, const TilePlace& place, float distance) {
  Blocks near = 0;
  place.forBlockMiddles([&](F x, F y, int first) KARAT_VECTOR_LAMBDA {
    near |= bitsOf(abs(across(shape, x, y)) < distance) << first;
  });
  return near;
}

HWY_INLINE Footprint boxFootprint(const Shape& shape, const TilePlace& place, Blocks blocks) {
  const float margin = blockMargin(shape);
  const float halfHeight = halfHeightOf(shape);
  const float body = shape.reach * (2 - kCullingGrowth) - std::max(cornerOf(shape), 1.0f) - margin;
  blocks &= blocksNearAxis(shape, place, halfHeight * kCullingGrowth + margin);
  Blocks clearOfEnds = 0;
  place.forBlockMiddles([&](F x, F y, int first) KARAT_VECTOR_LAMBDA {
    clearOfEnds |= bitsOf(abs(along(shape, x, y)) < body) << first;
  });
  const float inner = halfHeight * (2 - kCullingGrowth) - 1 - margin;
  const Blocks solid = inner > 0 ? blocks & clearOfEnds & blocksNearAxis(shape, place, inner) : 0;
  return {blocks & ~clearOfEnds, blocks & clearOfEnds & ~solid, solid};
}

// For any shape whose depth is an exact distance.
template <typename Depth>
HWY_INLINE Footprint footprintByDepth(const Shape& shape, const TilePlace& place, Blocks blocks,
                                      Depth depth) {
  const float margin = radialMargin(shape, shape.reach + shape.girth);
  Blocks touched = 0;
  Blocks solid = 0;
  place.forBlockMiddles([&](F x, F y, int first) KARAT_VECTOR_LAMBDA {
    const F middle = depth(x, y);
    touched |= bitsOf(middle > -margin) << first;
    solid |= bitsOf(middle > 1 + margin) << first;
  });
  return {blocks & touched & ~solid, 0, blocks & solid};
}

// It sorts the commonest kinds.
HWY_INLINE Footprint footprintOf(const Shape& shape, const TilePlace& place, Blocks wanted) {
  const Blocks blocks = wanted & place.blocksUnder(shape);
  const uint kind = shape.style & kKindMask;
  if (kind == kDisc && isWorthSorting(shape)) return discFootprint(shape, place, blocks);
  if (isBox(kind) && isWorthSorting(shape)) return boxFootprint(shape, place, blocks);
  if (kind != kGlowSegment) return {blocks, 0, 0};
  return {blocks & blocksNearAxis(shape, place, shape.girth * kCullingGrowth + blockMargin(shape)), 0, 0};
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
