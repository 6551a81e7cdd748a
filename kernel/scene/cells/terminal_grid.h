// A scene of cells as a terminal shows it: in whole cells, without angles, scales or alpha.
#pragma once

#include "karat/v1/scene.pb.h"
#include "kernel/cells/grid.h"

namespace karat {

class SceneAssets;

// Whether it has Cells items and nothing else, and nothing that only a picture can show, such as a camera.
bool isCellScene(const v1::Scene& scene);

// For such a scene. Errors are those of lowering.
CellGrid terminalGridOf(const v1::Scene& scene, double time, SceneAssets& assets, Graphemes& graphemes);

}  // namespace karat
