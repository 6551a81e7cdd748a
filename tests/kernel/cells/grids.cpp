#include "tests/kernel/cells/grids.h"

#include "kernel/asset/scene_assets.h"
#include "kernel/draw/digest.h"
#include "kernel/scene/cells/buffers.h"

namespace karat::test {

Rows Screen::rows() const {
  Rows lines(grid.rows());
  for (uint32_t y = 0; y < grid.rows(); ++y) {
    for (uint32_t x = 0; x < grid.columns(); x += at(x, y).symbol.columns())
      lines[y] += graphemes.text(at(x, y).symbol);
  }
  return lines;
}

Screen screenOf(const v1::Scene& scene, double time) {
  const v1::Cells& cells = scene.layers(0).items(0).cells();
  const Palette palette(scene, time);
  SceneAssets assets(scene);
  const Cancellation never;
  Screen screen;
  CellContext context(cells, {scene, palette, assets, never, time}, screen.graphemes);
  screen.grid = buildGrid(cells.has_screen() ? cells.screen() : cells.layers(0).sprites(0).buffer(), context);
  return screen;
}

Screen bufferOf(const std::string& fields, double time) {
  return screenOf(sceneOf(8, 8, "", fmt::format(R"({{"cells": {{"screen": {{{}}}}}}})", fields)), time);
}

v1::View viewAt(double time) {
  v1::View view;
  view.set_time(time);
  return view;
}

std::string digestOf(const v1::Scene& scene, const v1::View& view) {
  return digest(drawOnCpu(scene, view).view());
}

}  // namespace karat::test
