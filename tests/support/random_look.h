// HDR, intensities, supersampling, a post chain and a pixel format for any scene.
#pragma once

#include "tests/support/scenes.h"

namespace karat::test {

// Returns the view to draw it with.
v1::View giveRandomLook(v1::Scene& scene, uint64_t seed);

}  // namespace karat::test
