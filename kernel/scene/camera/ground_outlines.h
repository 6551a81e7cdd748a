// Outlines that lie on the ground under a camera. They are flattened where they lie, cut at the near plane,
// and only then projected, so their edges are as sharp as any path's.
#pragma once

#include "kernel/outline/rasterise.h"
#include "kernel/scene/plan.h"
#include "kernel/scene/vector/vector_job.h"

namespace karat {

// The place is also the job's. A path's has a stance, and in perspective its paints are plain colours.
void lowerOnGround(const v1::Path& path, const Place& place, const VectorJob& job);
void fillOnGround(const Outline& outline, FillRule rule, bool hardEdges, const Brush& brush,
                  const Place& place, const VectorJob& job);

// In the item's own units, and fine enough for wherever it comes nearest to the eye.
void flattenOnGround(const Outline& outline, const Place& place, Polylines& out,
                     const Cancellation& cancellation);

}  // namespace karat
