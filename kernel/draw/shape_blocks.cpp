// The compiler vectorises ShapeMaker's own code, once for each instruction set. Its sums, products, quotients
// and roots are exactly rounded at any width.
#include "kernel/draw/shape_blocks.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/draw/shape_blocks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {
namespace {

// The compiler has no way to store vectors of records that are ten words long.
struct ShapeFields {
  HWY_INLINE void set(size_t i, const Shape& shape) {
    origins[i] = {shape.x, shape.y};
    axes[i] = {shape.axisX, shape.axisY};
    sizes[i] = {shape.reach, shape.girth};
    inks[i] = {std::bit_cast<uint>(shape.alpha), shape.style};
    bounds[i] = {shape.boundsLow, shape.boundsHigh};
  }
  HWY_INLINE Shape at(size_t i) const {
    return {origins[i].first,
            origins[i].second,
            axes[i].first,
            axes[i].second,
            sizes[i].first,
            sizes[i].second,
            std::bit_cast<float>(inks[i].first),
            inks[i].second,
            bounds[i].first,
            bounds[i].second};
  }

  template <typename Word>
  struct Two {
    Word first;
    Word second;
  };
  Two<float> origins[kShapesPerBlock];
  Two<float> axes[kShapesPerBlock];
  Two<float> sizes[kShapesPerBlock];
  Two<uint> inks[kShapesPerBlock];
  Two<uint> bounds[kShapesPerBlock];
};

template <ShapeBlock::Kind kKind>
__attribute__((flatten)) bool makeBlockOf(ShapeMaker& given, const ShapeBlock block, Shape* shapes) {
  using enum ShapeBlock::Kind;
  constexpr auto kUsual = ShapeMaker::Cases::Usual;
  // A local copy, which no store can alias.
  ShapeMaker maker = given;
  if (maker.supersamples()) return false;
  const auto point = [&](size_t i) { return Point{block.coordinates[2 * i], block.coordinates[2 * i + 1]}; };
  ShapeFields fields;
  for (size_t i = 0; i < kShapesPerBlock; ++i) {
    const double size = block.sizes[i];
    const uint32_t rgba = block.rgba[i];
    if constexpr (kKind == Circles) {
      fields.set(i, maker.circle<kUsual>(point(i), size, block.band, rgba));
    } else if constexpr (kKind == RoundLines) {
      fields.set(i, maker.roundLine<kUsual>(point(2 * i), point(2 * i + 1), size, block.band, rgba));
    } else {
      fields.set(i, maker.buttLine<kUsual>(point(2 * i), point(2 * i + 1), size, block.band, rgba));
    }
  }
  if (maker.metUnusualCase()) return false;
  for (size_t i = 0; i < kShapesPerBlock; ++i) shapes[i] = fields.at(i);
  given = maker;
  return true;
}

}  // namespace

bool makeAnyBlock(ShapeMaker& maker, const ShapeBlock& block, Shape* shapes) {
  using enum ShapeBlock::Kind;
  if (block.kind == Circles) return makeBlockOf<Circles>(maker, block, shapes);
  if (block.kind == RoundLines) return makeBlockOf<RoundLines>(maker, block, shapes);
  return makeBlockOf<ButtLines>(maker, block, shapes);
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(makeAnyBlock);

bool makeBlock(ShapeMaker& maker, const ShapeBlock& block, Shape* shapes) {
  return HWY_DYNAMIC_DISPATCH(makeAnyBlock)(maker, block, shapes);
}

}  // namespace karat
#endif
