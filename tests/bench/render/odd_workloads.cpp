#include "tests/bench/render/odd_workloads.h"

#include <cmath>

#include "tests/support/scenes.h"

namespace karat::bench {
namespace {

v1::Scene transparent(v1::Scene scene) {
  scene.clear_background();
  return scene;
}

// Positions move, and sizes stay.
v1::Scene spreadOver(v1::Scene scene, uint32_t width, uint32_t height) {
  const std::array factors{1.0 * width / scene.width(), 1.0 * height / scene.height()};
  for (v1::Item& item : *scene.mutable_layers(0)->mutable_items()) {
    auto& numbers =
        item.has_lines() ? *item.mutable_lines()->mutable_points() : *item.mutable_quads()->mutable_centers();
    for (int i = 0; i < numbers.size(); ++i) numbers[i] *= factors[i % 2];
  }
  scene.set_width(width);
  scene.set_height(height);
  return scene;
}

v1::Scene tenTimes(const std::string& name, uint64_t seed) {
  v1::Scene scene = test::workload(name, seed);
  for (uint64_t more = 1; more < 10; ++more) scene.MergeFrom(test::workload(name, seed + more));
  return scene;
}

v1::Scene separateItems(const v1::Scene& scatter) {
  const v1::Quads& all = scatter.layers(0).items(0).quads();
  v1::Scene scene = test::sceneOf(scatter.width(), scatter.height(), scatter.background(), "");
  for (int i = 0; i < 100'000; ++i) {
    v1::Quads& one = *scene.mutable_layers(0)->add_items()->mutable_quads();
    one.add_centers(all.centers(2 * i));
    one.add_centers(all.centers(2 * i + 1));
    one.add_radius(all.radius(i));
    one.add_rgba(all.rgba(i));
  }
  return scene;
}

v1::Scene inOneTile(const v1::Scene& scatter) {
  v1::Scene scene = spreadOver(scatter, 32, 32);
  scene.set_width(scatter.width());
  scene.set_height(scatter.height());
  return scene;
}

v1::Scene longGlow(test::Dice dice) {
  v1::Scene scene = test::sceneOf(1920, 1080, "#0c0e16",
                                  R"({"glowStroke": {"width": 2, "color": "#22d3ee", "ground": "DARK"}})");
  v1::GlowStroke& stroke = *scene.mutable_layers(0)->mutable_items(0)->mutable_glow_stroke();
  double angle = 0;
  std::array<double, 2> at{960, 540};
  for (int i = 0; i < 100'000; ++i) {
    angle += dice.between(-0.3, 0.3);
    at = {std::clamp(at[0] + std::cos(angle), 0.0, 1920.0), std::clamp(at[1] + std::sin(angle), 0.0, 1080.0)};
    stroke.mutable_points()->Add(at.begin(), at.end());
  }
  return scene;
}

}  // namespace

NamedScenes oddWorkloads(uint64_t seed) {
  const v1::Scene graph = test::workload("graph", seed);
  const v1::Scene scatter = test::workload("scatter", seed);
  return {{"odd-clear-graph", transparent(graph)},
          {"odd-clear-glow", transparent(test::workload("glow", seed))},
          {"odd-clear-blobs", transparent(test::workload("blobs", seed))},
          {"odd-small-graph", spreadOver(graph, 701, 397)},
          {"odd-wide-graph", spreadOver(graph, 6072, 3415)},
          {"odd-graph-x10", tenTimes("graph", seed)},
          {"odd-items", separateItems(scatter)},
          {"odd-one-tile", inOneTile(scatter)},
          {"odd-long-glow", longGlow(test::Dice(seed))}};
}

}  // namespace karat::bench
