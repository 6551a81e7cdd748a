// A scene lowered for picking rather than for drawing: as by lowerBare, and also without blurs and shadows,
// so that each shape of the frame can be traced to its instance.
#pragma once

#include <map>

#include "kernel/scene/plan.h"
#include "kernel/scene/vector/vector_job.h"

namespace karat {

struct Inspection {
  Plan plan;  // its steps say where each shape came from
  DrawList list;
  std::map<const Step*, std::vector<InstanceEnd>> instanceEnds;  // of Vector steps
};

// It refers to the scene.
Inspection inspect(const v1::Scene& scene, const v1::View& view, SceneAssets& assets,
                   const Cancellation& cancellation);

}  // namespace karat
