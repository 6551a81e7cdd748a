// Canvas -> Scene.
#pragma once

#include "clients/cpp/include/karat/canvas.h"
#include "karat/v1/scene.pb.h"

namespace karat::api {

// Layer 0 holds the lines, and layer 1 the quads.
v1::Scene sceneOf(const Canvas& canvas);

}  // namespace karat::api
