#include <fmt/core.h>

#include <cmath>

#include "kernel/base/parallel.h"
#include "kernel/scene/lower.h"
#include "tests/support/dice.h"
#include "tests/support/errors.h"
#include "tests/support/scenes.h"

namespace karat::test {
namespace {

auto lowering(const v1::Scene& scene, const v1::View& view = {}) {
  return [scene, view] { lower(scene, view); };
}

TEST(Validation, NamesTheFieldOfABadItem) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("lines": {"points": [0, 0, 1], "color": ["red"]})", ".lines.points: has 3 numbers"},
      {R"("lines": {"points": [0, 0, 1, 1], "width": [1, 2], "color": ["red"]})",
       ".lines.width: has 2 values for 1"},
      {R"("lines": {"points": [0, 0, 1, 1], "width": [-1], "color": ["red"]})",
       ".lines.width[0]: -1 is negative"},
      {R"("lines": {"width": [-1]})", ".lines.width[0]: -1 is negative"},
      {R"("lines": {"points": [0, 0, 1, 1]})", ".lines.color: is required"},
      {R"("lines": {"points": [0, 0, 1, 1], "color": ["red"], "rgba": [1]})", ".lines.rgba: give either"},
      {R"("quads": {"centers": [0, 0], "color": ["red"]})", ".quads.radius: is required"},
      {R"("quads": {"centers": [0, 0, 1, 1], "radius": [1], "color": ["red", "rde"]})",
       R"(.quads.color[1]: "rde" is not)"},
      {R"("quads": {"centers": [0, 0], "radius": [1], "aa": [-1], "rgba": [1]})",
       ".quads.aa[0]: -1 is negative"},
      {R"("quads": {"shape": "RING", "centers": [0, 0], "radius": [1], "inner": [2], "rgba": [1]})",
       ".quads.inner[0]"},
      {R"("glowStroke": {"points": [0, 0, 1, 1], "color": "red"})", ".glowStroke.ground: is required"},
      {R"("glowStroke": {"points": [0, 0], "width": -2, "color": "red", "ground": "DARK"})",
       ".glowStroke.width: -2"},
      {R"("clip": {"width": -1}, "lines": {})", ".clip.width: -1 is negative"},
      {"", ": is empty"},
  };
  for (const auto& [item, message] : cases) {
    EXPECT_THAT(lowering(sceneOf(8, 8, "", fmt::format(R"({{"lines": {{}}}}, {{{}}})", item))),
                FailsWith(ErrorCode::BadInput, "layers[0].items[1]" + message));
  }
}

TEST(Validation, NamesTheFieldOfABadSceneOrView) {
  EXPECT_THAT(lowering(sceneOf(0, 8, "", "")), FailsWith(ErrorCode::BadInput, "width: is required"));
  EXPECT_THAT(lowering(sceneOf(8, 8, "#12", "")), FailsWith(ErrorCode::BadInput, "background: \"#12\""));
  EXPECT_THAT(lowering(sceneFromJson(R"({"width": 1, "height": 1, "palette": {"ink": "inky"}})")),
              FailsWith(ErrorCode::BadInput, "palette[\"ink\"]"));
  v1::View view;
  for (const double scale : {0.0, -1.0, double{NAN}}) {
    view.set_scale(scale);
    EXPECT_THAT(lowering(sceneOf(8, 8, "", ""), view), FailsWith(ErrorCode::BadInput, "view.scale"));
  }
}

TEST(Validation, FindsTheFirstBadNumberInALargeBatch) {
  v1::Scene scene = workload("graph", 1);
  v1::Lines& lines = *scene.mutable_layers(0)->mutable_items(0)->mutable_lines();
  lines.set_points(79'999, INFINITY);
  lines.set_points(50'001, NAN);
  Workers(7).run([&] {
    EXPECT_THAT(lowering(scene),
                FailsWith(ErrorCode::BadInput, "items[0].lines.points[50001]: nan is not a finite"));
  });
}

TEST(Validation, RefusesWorkPastTheLimits) {
  EXPECT_EQ(estimateCost(sceneOf(16'384, 16'384, "", ""), {}).bytes, uint64_t{1} << 30);
  EXPECT_THAT(lowering(sceneOf(8, 16'385, "", "")),
              FailsWith(ErrorCode::OverLimit, "height: a frame of 16385 px"));

  v1::Scene scene = sceneOf(16'384, 16'384, "", R"({"quads": {"radius": [1e5], "rgba": [255]}})");
  auto& centres = *scene.mutable_layers(0)->mutable_items(0)->mutable_quads()->mutable_centers();
  centres.Resize(2 * 10'000, 0);
  EXPECT_THAT([&] { lower(scene, {}); }, FailsWith(ErrorCode::OverLimit, "would shade 2.69e+12 pixels"));
  centres.Resize(2 * (kMostInstances + 1), 0);
  EXPECT_THAT([&] { estimateCost(scene, {}); },
              FailsWith(ErrorCode::OverLimit, "quads.centers: takes the scene over"));
}

// Lanes agree only on finite numbers, and the sanitizers watch the conversions on the way.
TEST(Validation, LetsOnlyTameShapesThroughWhateverTheNumbers) {
  Dice dice(5);
  int drawn = 0;
  for (uint64_t seed = 0; seed < 1500; ++seed) {
    v1::Scene scene = randomScene(seed);
    const double vast = std::pow(10, dice.between(4, 100));
    const auto spoil = [&](google::protobuf::RepeatedField<double>* column, bool mayBeNegative) {
      for (double& value : *column) {
        if (dice.oneIn(2))
          value = dice.pick({vast, vast, vast / 2, vast * 0.6, vast * 0.8, 1 / vast, 5e-324, 1e100, 0.0});
        if (mayBeNegative && dice.oneIn(4)) value = -value;
      }
    };
    for (v1::Item& item : *scene.mutable_layers(0)->mutable_items()) {
      if (item.has_glow_stroke()) spoil(item.mutable_glow_stroke()->mutable_points(), true);
      if (item.has_lines()) {
        spoil(item.mutable_lines()->mutable_points(), true);
        spoil(item.mutable_lines()->mutable_width(), false);
      }
      if (item.has_quads()) {
        v1::Quads& quads = *item.mutable_quads();
        spoil(quads.mutable_centers(), true);
        spoil(quads.mutable_radius(), false);
        for (int i = 0; i < quads.inner_size(); ++i)
          quads.set_inner(i, quads.radius(i) * dice.pick({0.0, 1e-9, 0.5, 1 - 1e-9}));
      }
    }
    for (const Shape& shape : lower(scene, {}).shapes) {
      const float sharpness = std::abs(shape.axisX) + std::abs(shape.axisY);
      ASSERT_LE(std::max(std::abs(shape.x), std::abs(shape.y)), 1e6f) << "seed " << seed;
      ASSERT_LE(std::abs(shape.reach) + std::abs(shape.girth), 1e6f * sharpness) << "seed " << seed;
      ASSERT_TRUE(shape.alpha >= 0 && shape.alpha <= 1) << "seed " << seed;
      drawn += boundsOf(shape).empty() ? 0 : 1;
    }
    if (seed % 5 == 0) drawOnCpu(scene);
  }
  EXPECT_GT(drawn, 10'000);
}

}  // namespace
}  // namespace karat::test
