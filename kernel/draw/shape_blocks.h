// Makes the commonest shapes a block at a time, with the bits that ShapeMaker gives them one by one.
#pragma once

#include "kernel/draw/shape_maker.h"

namespace karat {

inline constexpr size_t kShapesPerBlock = 64;

// kShapesPerBlock instances.
struct ShapeBlock {
  enum class Kind { Circles, RoundLines, ButtLines };

  Kind kind;
  const double* coordinates;  // of a centre, or of two ends, for each
  const double* sizes;        // radii or widths
  const uint32_t* rgba;
  Band band;
};

// False, with `maker` as it was, if the block has a shape that needs to be made by itself.
bool makeBlock(ShapeMaker& maker, const ShapeBlock& block, Shape* shapes);

}  // namespace karat
