// What an empty part of a scene's frame looks like, for a scan to measure ink against.
#pragma once

#include <cstdint>

#include "karat/v1/scene.pb.h"

namespace karat {

// The scene's background as 0xRRGGBBAA, after those of its post steps that treat every place alike.
uint32_t sceneBackground(const v1::Scene& scene, const v1::View& view);

}  // namespace karat
