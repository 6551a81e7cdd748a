// Blurs and shadows against a Gaussian's own integral.
#include <gmock/gmock.h>

#include <numbers>

#include "tests/kernel/scene/pictures.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

// How much of the stretch from `low` to `high` a blur brings to `at`.
double blurredStretch(double low, double high, double sigma, double at) {
  if (sigma == 0) return at > low && at < high ? 1 : 0;
  // A discrete Gaussian over whole pixels has a twelfth less variance than the continuous one over their
  // area.
  const double spread = std::sqrt(2 * (sigma * sigma - 1.0 / 12));
  return 0.5 * (std::erf((high - at) / spread) - std::erf((low - at) / spread));
}

constexpr const char* kOrange = R"("color": "#ff8000")";

TEST(Blur, IsGaussianAtAnyWidthOnEachAxis) {
  for (const auto& sigma :
       std::vector<std::pair<double, double>>{{1.5, 1.5}, {7.9, 0}, {0, 8}, {3, 17}, {40, 40}, {300, 9}}) {
    // The rectangle runs off the frame, and what lies outside must still blur in.
    const Frame frame =
        drawItems(groupItem(fmt::format(R"("blur": {{"sigma": [{}, {}]}})", sigma.first, sigma.second),
                            rectItem(-200, 30, 270, 100, kOrange)));
    const auto expected = [&](double x, double y) {
      return Colour{
          255, 128, 0,
          255 * blurredStretch(-200, 70, sigma.first, x) * blurredStretch(30, 130, sigma.second, y)};
    };
    EXPECT_LE(worstError(frame, expected), 1.5) << sigma.first << ", " << sigma.second;
  }
}

TEST(Blur, FollowsItsGroupsOwnAxes) {
  const Frame frame =
      drawItems(groupItem(R"("transform": [1.6, 1.2, -1.2, 1.6, 60, 45], "blur": {"sigma": [6, 2]})",
                          rectItem(-10, -5, 20, 10, kOrange)));
  const auto expected = [](double x, double y) {
    const double along = 0.8 * (x - 60) + 0.6 * (y - 45);
    const double across = 0.8 * (y - 45) - 0.6 * (x - 60);
    return Colour{255, 128, 0, 255 * blurredStretch(-20, 20, 12, along) * blurredStretch(-10, 10, 4, across)};
  };
  EXPECT_LE(worstError(frame, expected), 2);
}

TEST(Blur, InLinearLightMixesLightRatherThanValues) {
  const std::string halves = rectItem(-99, -99, 159.5, 300, R"("color": "#ff0040")") + "," +
                             rectItem(60, -99, 200, 300, R"("color": "#000040")");
  const auto blurred = [&](const char* linear) {
    return drawItems(
        groupItem(fmt::format(R"("blur": {{"sigma": [5], "linearLight": {}}})", linear), halves));
  };
  const auto share = [](double x) { return blurredStretch(-99, 60, 5, x); };
  EXPECT_LE(worstError(blurred("false"),
                       [&](double x, double) {
                         return Colour{255 * share(x), 0, 64, 255};
                       }),
            1);
  const auto encoded = [&](double x, double) -> std::optional<Colour> {
    if (share(x) < 0.02) return std::nullopt;
    return Colour{255 * (1.055 * std::pow(share(x), 1 / 2.4) - 0.055), 0, 64, 255};
  };
  EXPECT_LE(worstError(blurred("true"), encoded), 1.5);
}

TEST(Blur, InLinearLightGivesEveryFlatLevelBack) {
  std::string columns;
  for (int level = 0; level < 256; ++level)
    columns +=
        (level ? "," : "") + rectItem(level, -50, 1, 100, fmt::format(R"("color": "#{:02x}0000")", level));
  const Frame frame =
      drawOnCpu(sceneOf(256, 1, "", groupItem(R"("blur": {"sigma": [0, 2], "linearLight": true})", columns)));
  EXPECT_EQ(worstError(frame, [](double x, double) { return Colour{std::floor(x), 0, 0, 255}; }), 0);
}

TEST(Shadow, LiesUnderUntouchedContent) {
  const std::string card = rectItem(30, 20, 50, 30, kOrange);
  const Frame frame =
      drawItems(groupItem(R"("shadow": {"dx": 9, "dy": 12.5, "sigma": [4], "color": "#0000ff80"})", card));
  const auto expected = [](double x, double y) {
    if (x > 30 && x < 80 && y > 20 && y < 50) return Colour{255, 128, 0, 255};
    return Colour{0, 0, 255, 128 * blurredStretch(39, 89, 4, x) * blurredStretch(32.5, 62.5, 4, y)};
  };
  EXPECT_LE(worstError(frame, expected), 1);
}

TEST(Shadow, IsCastByContentOffTheFrame) {
  const Frame frame = drawItems(
      groupItem(R"("shadow": {"dx": 2000, "color": "black"})", rectItem(-1990, 10, 20, 30, kOrange)));
  EXPECT_EQ(inkIn(frame), 600);
}

TEST(BlurredRect, MatchesBlurringTheRoundedRectangle) {
  for (const double radius : {0.0, 3.0, 12.0, 25.0}) {
    for (const double sigma : {1.0, 4.0, 15.0}) {
      const Frame direct = drawItems(fmt::format(
          R"({{"blurredRect": {{"rect": {{"x": 20, "y": 21, "width": 80, "height": 50}}, "radius": {}, "sigma": {}, "color": "#ff8000"}}}})",
          radius, sigma));
      // Drawn nine times as large, so that the pixel grid adds nothing of its own.
      v1::View large;
      large.set_scale(9);
      const Frame filtered = drawOnCpu(
          sceneOf(120, 90, "",
                  groupItem(fmt::format(R"("blur": {{"sigma": [{}]}})", std::sqrt(sigma * sigma + 1.0 / 12)),
                            rectItem(20, 21, 80, 50, kOrange, radius))),
          large);
      EXPECT_LE(worstError(direct, [&](double x, double y) { return colourAt(filtered, 9 * x, 9 * y); }), 3)
          << radius << ", " << sigma;
      if (sigma < 5) {
        EXPECT_NEAR(inkIn(direct), 4000 - (4 - std::numbers::pi) * radius * radius, 5);
      }
    }
  }
}

TEST(Blur, RefusesAnAbsurdRadius) {
  EXPECT_THAT(
      [] { drawItems(groupItem(R"("transform": [100, 0, 0, 100, 0, 0], "blur": {"sigma": [11]})", "")); },
      FailsWith(ErrorCode::OverLimit,
                "layers[0].items[0].group: its blur has a sigma of 1100 px, over the limit of 1024"));
  EXPECT_THAT(
      [] {
        drawOnCpu(sceneOf(16'000, 16'000, "",
                          groupItem(R"("blur": {"sigma": [1]})", rectItem(0, 0, 16'000, 16'000, kOrange))));
      },
      FailsWith(ErrorCode::OverLimit, "offscreen target is over the limit"));
}

}  // namespace
}  // namespace karat::test
