// Seeded scenes of cells, widgets, particles and render textures.
#pragma once

#include "tests/support/scenes.h"

namespace karat::test {

// Small and odd-sized. They change with time.
v1::Scene randomCellScene(uint64_t seed);
v1::Scene randomTextureScene(uint64_t seed);

// 240x67 cells of printable ASCII on 1920x1080, in runs of colours and weights, as a busy terminal has them.
v1::Scene fullTerminalScene(uint64_t seed);

}  // namespace karat::test
