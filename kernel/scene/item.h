// What lowering one kind of item is given. Each kind has a function that counts its shapes from sizes alone,
// and one that checks and writes any range of them, so that a large item is lowered by several threads.
#pragma once

#include "karat/v1/scene.pb.h"
#include "kernel/draw/shape_maker.h"
#include "kernel/scene/fields.h"

namespace karat {

struct ItemJob {
  const Palette& palette;
  ShapeMaker& maker;
  IndexRange instances;
  Shape* shapes;  // of the whole item
};

uint32_t countShapes(const v1::Lines& lines);
void lowerItem(const v1::Lines& lines, const ItemJob& job);

uint32_t countShapes(const v1::Quads& quads);
void lowerItem(const v1::Quads& quads, const ItemJob& job);

uint32_t countShapes(const v1::GlowStroke& stroke);
// The job that has the stroke's first segment also writes ladders[ladder].
void lowerItem(const v1::GlowStroke& stroke, const ItemJob& job, GlowLadder* ladders, uint32_t ladder);

}  // namespace karat
