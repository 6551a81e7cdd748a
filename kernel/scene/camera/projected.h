// Lowering the steps that lie under a camera. Errors start with a field of the step's kind.
#pragma once

#include "kernel/scene/plan.h"
#include "kernel/scene/vector/vector_job.h"

namespace karat {

// Comes first: it checks solids, and decides which labels show.
void prepareProjected(const Plan& plan, const Palette& palette, SceneAssets& assets,
                      const Cancellation& cancellation);

// A Vector step.
void lowerProjected(const Step& step, const Plan& plan, const VectorJob& job, GlowLadder* ladders);

struct ProjectedJob {
  const Palette& palette;
  ShapeSink& sink;  // for its side store
  GlowLadder* ladders;
  IndexRange instances;
  Shape* shapes;  // of the whole step
};

// Part of a step whose shapes are counted. Returns its work.
uint64_t lowerProjected(const Step& step, const Plan& plan, const ProjectedJob& job);

}  // namespace karat
