// Seeded scenes under cameras: flat items on the ground, among solids, billboards and labels.
#pragma once

#include "tests/support/scenes.h"

namespace karat::test {

// The eye is often among the geometry, so that much of it crosses the near plane.
v1::Scene randomWorld(uint64_t seed);

}  // namespace karat::test
