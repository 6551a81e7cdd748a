// The size of the frame that a view of a scene makes.
#pragma once

#include "karat/v1/scene.pb.h"
#include "kernel/draw/draw_list.h"

namespace karat {

struct Viewport {
  Target target;
  double scale = 1;
};

Viewport viewportOf(const v1::Scene& scene, const v1::View& view);

}  // namespace karat
