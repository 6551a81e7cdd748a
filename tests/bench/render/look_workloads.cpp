#include "tests/bench/render/look_workloads.h"

#include <cmath>

#include "tests/support/scenes.h"

namespace karat::bench {
namespace {

v1::Scene cityOf(int blocks, test::Dice dice) {
  v1::Scene scene = test::sceneFromJson(R"({"width": 1920, "height": 1080, "background": "#0f1430",
      "cameras": {"eye": {"orbit": {"azimuth": 30, "elevation": 35, "distance": 0.9}}},
      "layers": [{"camera": "eye", "items": [{"prisms": {}}]}]})");
  v1::Prisms& prisms = *scene.mutable_layers(0)->mutable_items(0)->mutable_prisms();
  const auto across = static_cast<int>(std::ceil(std::sqrt(blocks)));
  const double pitch = 1.0 / across;
  for (int block = 0; block < blocks; ++block) {
    const auto [row, column] = std::div(block, across);
    const double x = column * pitch - 0.5;
    const double y = row * pitch - 0.5;
    const double side = pitch * dice.between(0.5, 0.85);
    for (const double number : {x, y, x + side, y, x + side, y + side, x, y + side})
      prisms.add_points(number);
    prisms.add_top(pitch * dice.between(0.3, 3));
    prisms.add_rgba(dice.word() | 0x808080ff);
  }
  return scene;
}

}  // namespace

NamedScenes postProcessed(const std::string& name, const v1::Scene& scene) {
  NamedScenes scenes{{name + "+bloom", scene}, {name + "+blur10", scene}, {name + "+blur100", scene}};
  scenes[0].second.MergeFrom(
      test::sceneFromJson(R"({"hdr": true, "post": [{"bloom": {"threshold": 0.5}}, {"toneMap": "ACES"}]})"));
  scenes[1].second.add_post()->mutable_blur()->add_sigma(10);
  scenes[2].second.add_post()->mutable_blur()->add_sigma(100);
  return scenes;
}

NamedScenes cityWorkloads(uint64_t seed) {
  return {{"city10k", cityOf(10'000, test::Dice(seed))}, {"city100k", cityOf(100'000, test::Dice(seed))}};
}

}  // namespace karat::bench
