// Lowering the items that become distance-field shapes. Each kind has a function that counts its shapes from
// sizes alone, and one that checks and writes any range of them, so that several threads share a large item.
#pragma once

#include "karat/v1/scene.pb.h"
#include "kernel/draw/shape_maker.h"
#include "kernel/scene/fields.h"
#include "kernel/scene/vector/vector_job.h"

namespace karat {

struct ItemJob {
  const Palette& palette;
  ShapeMaker& maker;
  IndexRange instances;
  Shape* shapes;  // of the whole item
};

// The same under a camera.
class Billboards;
struct Place;

struct BillboardJob {
  const Palette& palette;
  Billboards& maker;
  IndexRange instances;
  Shape* shapes;
};

// `dimensions` is how many numbers a point has.
uint32_t countShapes(const v1::Lines& lines, int dimensions = 2);
void lowerItem(const v1::Lines& lines, const ItemJob& job);
void lowerItem(const v1::Lines& lines, const BillboardJob& job);

uint32_t countShapes(const v1::Quads& quads, int dimensions = 2);
void lowerItem(const v1::Quads& quads, const ItemJob& job);
void lowerItem(const v1::Quads& quads, const BillboardJob& job);

// For a batch that is stretched or skewed, which no distance field can show.
void lowerAsOutlines(const v1::Lines& lines, const VectorJob& job);
void lowerAsOutlines(const v1::Quads& quads, const VectorJob& job);

// Of its points; one that follows a path has none.
uint32_t countShapes(const v1::GlowStroke& stroke, int dimensions = 2);
// The job that has the stroke's first segment also writes ladders[ladder].
void lowerItem(const v1::GlowStroke& stroke, const ItemJob& job, GlowLadder* ladders, uint32_t ladder);
void lowerItem(const v1::GlowStroke& stroke, const BillboardJob& job, GlowLadder* ladders, uint32_t ladder);
// For one that follows a path, or is stretched or skewed. Its glow stays round.
void lowerFlattened(const v1::GlowStroke& stroke, const VectorJob& job, GlowLadder* ladders, uint32_t ladder);
// For one that follows a path under a camera.
void lowerOnGround(const v1::GlowStroke& stroke, const Place& place, Billboards& maker, const VectorJob& job,
                   GlowLadder* ladders, uint32_t ladder);

}  // namespace karat
