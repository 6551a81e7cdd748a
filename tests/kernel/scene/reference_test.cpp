// The CPU lane against the float64 reference. The lanes' own tests carry the result over to the others.
#include "tests/kernel/scene/reference.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/dice.h"
#include "tests/support/scenes.h"

namespace karat::test {
namespace {

testing::AssertionResult agreesWithReference(const v1::Scene& scene, double scale = 1,
                                             double hardEdgeMargin = 0.002) {
  v1::View view;
  view.set_scale(scale);
  const Frame frame = drawOnCpu(scene, view);
  const Disagreement worst =
      compareWithReference(frame, drawReference(scene, scale, frame.width, frame.height, hardEdgeMargin));
  if (worst.levels <= 1) return testing::AssertionSuccess();
  return testing::AssertionFailure() << worst.levels << " levels off at " << worst.x << ", " << worst.y;
}

TEST(Reference, AgreesOnRandomScenes) {
  for (uint64_t seed = 0; seed < 150; ++seed)
    EXPECT_TRUE(agreesWithReference(randomScene(seed))) << "seed " << seed;
}

TEST(Reference, AgreesAtOtherScales) {
  for (uint64_t seed = 1000; seed < 1040; ++seed) {
    EXPECT_TRUE(agreesWithReference(randomScene(seed), std::array{0.1, 0.37, 0.5, 1.7}[seed % 4]))
        << "seed " << seed;
  }
}

TEST(Reference, AgreesOnTheEdgesOfShapesUpTo10000PixelsInRadius) {
  Dice dice(1);
  for (int i = 0; i < 300; ++i) {
    const v1::Scene scene =
        largeShapeScene(dice, dice.pick({50.0, 900.0, 5000.0}) * dice.between(1, 2), 0.75);
    EXPECT_TRUE(agreesWithReference(scene)) << scene.ShortDebugString();
  }
}

TEST(Reference, FindsTheEdgesOfVastShapesWithinAQuarterPixel) {
  Dice dice(2);
  for (int i = 0; i < 400; ++i) {
    const v1::Scene scene = largeShapeScene(dice, std::pow(10, dice.between(4, 12)), 0);
    EXPECT_TRUE(agreesWithReference(scene, 1, 0.25)) << scene.ShortDebugString();
  }
}

TEST(Reference, NoticesAShiftOfATwentiethOfAPixel) {
  const auto circleAt = [](double x) {
    return sceneOf(
        20, 20, "#000",
        fmt::format(R"({{"quads": {{"centers": [{}, 10], "radius": [5], "color": ["#fff"]}}}})", x));
  };
  EXPECT_GT(
      compareWithReference(drawOnCpu(circleAt(10)), drawReference(circleAt(10.05), 1, 20, 20, 0)).levels, 1);
}

}  // namespace
}  // namespace karat::test
