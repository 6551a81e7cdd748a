#include "tests/support/scenes.h"

#include <fmt/core.h>

#include "kernel/cpu/cpu_lane.h"
#include "kernel/message/read.h"
#include "kernel/scene/lower.h"

namespace karat::test {

v1::Scene sceneFromJson(std::string json) {
  v1::Scene scene;
  readJson(std::move(json), scene);
  return scene;
}

v1::Scene sceneOf(uint32_t width, uint32_t height, const std::string& background, const std::string& items) {
  return sceneFromJson(
      fmt::format(R"({{"width": {}, "height": {}, "background": "{}", "layers": [{{"items": [{}]}}]}})",
                  width, height, background, items));
}

Frame drawOnCpu(const v1::Scene& scene, const v1::View& view) { return CpuLane().draw(lower(scene, view)); }

std::array<int, 4> pixelAt(const Frame& frame, uint32_t x, uint32_t y) {
  const uint8_t* pixel = frame.row(y) + size_t{4} * x;
  return {pixel[0], pixel[1], pixel[2], pixel[3]};
}

}  // namespace karat::test
