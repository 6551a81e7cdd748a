// A camera with keyframes -> the camera at one time.
#pragma once

#include "karat/v1/camera.pb.h"

namespace karat {

// Errors start with "animation".
v1::Camera cameraAt(v1::Camera camera, double time);

}  // namespace karat
