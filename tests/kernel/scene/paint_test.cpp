// Gradients, images and patterns against their definitions.
#include <gmock/gmock.h>

#include <numbers>

#include "kernel/image/encode.h"
#include "kernel/scene/lower.h"
#include "tests/kernel/scene/pictures.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

constexpr const char* kStops =
    R"("stops": [{"offset": 0.1, "color": "#ff0000"}, {"offset": 0.5, "color": "#00ff0040"}, {"offset": 1, "color": "#0000ff"}])";

Colour rampAt(double t) {
  const double first = std::clamp((t - 0.1) / 0.4, 0.0, 1.0);
  const double second = std::clamp((t - 0.5) / 0.5, 0.0, 1.0);
  return {255 * (1 - first), 255 * (first - second), 255 * second, 255 - 191 * (first - second)};
}

Frame drawPaint(const std::string& paint) { return drawItems(rectItem(0, 0, 120, 90, paint)); }

Frame drawGradient(const char* kind, const std::string& fields, const char* more = R"("extend": "PAD")") {
  return drawPaint(fmt::format(R"("{}": {{{}, {}}}, {})", kind, fields, kStops, more));
}

TEST(Gradient, RunsAlongItsLineAndExtendsEachWay) {
  const auto offset = [](double x, double y) {
    return ((x - 40) * 30 + (y - 30) * 11) / (30 * 30 + 11 * 11);
  };
  const char* line = R"("x0": 40, "y0": 30, "x1": 70, "y1": 41)";
  const auto padded = [&](double x, double y) { return rampAt(offset(x, y)); };
  EXPECT_LE(worstError(drawGradient("linear", line), padded), 1);
  EXPECT_GT(worstError(drawGradient("linear", line, R"("extend": "REPEAT")"), padded), 100);
  EXPECT_LE(worstError(drawGradient("linear", line, R"("extend": "REPEAT")"),
                       [&](double x, double y) { return rampAt(offset(x, y) - std::floor(offset(x, y))); }),
            1);
  EXPECT_LE(worstError(drawGradient("linear", line, R"("extend": "REFLECT")"),
                       [&](double x, double y) { return rampAt(std::abs(std::remainder(offset(x, y), 2))); }),
            1);
  EXPECT_LE(worstError(drawGradient("linear", line, R"("transform": [0, 2, 1, 0, 5, 0])"),
                       [&](double x, double y) { return rampAt(offset(y / 2, x - 5)); }),
            1);
}

TEST(Gradient, ColoursAPointByTheLastCircleThroughIt) {
  // Concentric, shrinking, one inside the other, touching from inside, a cone, and a tube.
  for (const auto& circles : std::vector<std::array<double, 5>>{{60, 45, 10, 60, 50},
                                                                {60, 45, 50, 60, 0},
                                                                {45, 35, 3, 60, 50},
                                                                {20, 45, 0, 60, 40},
                                                                {15, 20, 5, 80, 30},
                                                                {20, 30, 15, 90, 15}}) {
    const double x0 = circles[0], y0 = circles[1], r0 = circles[2], dx = circles[3] - x0, dy = 45 - y0,
                 dr = circles[4] - r0;
    const auto expected = [=](double x, double y) -> std::optional<Colour> {
      const double a = dx * dx + dy * dy - dr * dr;
      const double b = (x - x0) * dx + (y - y0) * dy + r0 * dr;
      const double c = (x - x0) * (x - x0) + (y - y0) * (y - y0) - r0 * r0;
      if (std::abs(b * b - a * c) < 50) return std::nullopt;
      const double root = std::copysign(std::sqrt(b * b - a * c), a);
      for (const double t : {a == 0 ? c / (2 * b) : (b + root) / a, a == 0 ? NAN : (b - root) / a}) {
        if (r0 + t * dr >= 0) return rampAt(t);
      }
      return Colour{};
    };
    const std::string fields = fmt::format(R"("x0": {}, "y0": {}, "r0": {}, "x1": {}, "y1": 45, "r1": {})",
                                           x0, y0, r0, x0 + dx, r0 + dr);
    EXPECT_LE(worstError(drawGradient("radial", fields), expected), 1) << fields;
  }
}

TEST(Gradient, SweepsEitherWayFromItsStart) {
  for (const double span : {360.0, 200.0, -90.0}) {
    const auto expected = [&](double x, double y) {
      const double degrees =
          (std::atan2(y - 40, x - 50) * 180 / std::numbers::pi - 31) * std::copysign(1, span);
      return rampAt(std::fmod(degrees + 720, 360) / std::abs(span));
    };
    EXPECT_LE(worstError(
                  drawGradient("sweep", fmt::format(R"("cx": 50, "cy": 40, "startAngle": 31, "endAngle": {})",
                                                    31 + span)),
                  expected),
              1);
  }
}

TEST(Gradient, TakesAnyNumberOfStopsAndMakesStepsOfEqualOnes) {
  std::string stops;
  for (int i = 0; i < 6000; ++i) {
    stops += fmt::format(R"({}{{"offset": {}, "color": "#{:02x}0000"}})", i ? "," : "",
                         std::ceil(i / 2.0) / 3000, i / 2 * 7 % 256);
  }
  const Frame frame = drawPaint(fmt::format(R"("linear": {{"x1": 120, "stops": [{}]}})", stops));
  EXPECT_EQ(worstError(frame,
                       [](double x, double) {
                         return Colour{1.0 * (static_cast<int>(x * 25) * 7 % 256), 0, 0, 255};
                       }),
            0);
}

TEST(Gradient, WithoutLengthIsItsLastColour) {
  EXPECT_THAT(pixelAt(drawGradient("linear", R"("x0": 3, "x1": 3)"), 0, 0),
              testing::ElementsAre(0, 0, 255, 255));
}

// Two texels by two: opaque red and green above, transparent green and opaque blue below.
Frame drawImagePaint(const char* sampling, const char* extend, const char* transform) {
  Frame image = Frame::allocate(2, 2);
  std::ranges::copy(std::array<uint8_t, 16>{255, 0, 0, 255, 0, 255, 0, 255, 0, 255, 0, 0, 0, 0, 255, 255},
                    image.pixels.begin());
  v1::Scene scene = sceneOf(
      120, 90, "",
      rectItem(0, 0, 120, 90,
               fmt::format(R"("image": {{"asset": "a", "sampling": "{}"}}, "extend": "{}", "transform": {})",
                           sampling, extend, transform)));
  (*scene.mutable_assets())["a"].set_data(encodePng(image.view()));
  return drawOnCpu(scene);
}

TEST(ImagePaint, ExtendsEachWay) {
  const auto redAcross = [](const char* extend) {
    const Frame frame = drawImagePaint("NEAREST", extend, "[10, 0, 0, 10, 40, 0]");
    std::string row;
    for (uint32_t x = 5; x < 100; x += 10) row += pixelAt(frame, x, 5)[0] == 255 ? 'R' : 'g';
    return row;
  };
  EXPECT_EQ(redAcross("PAD"), "RRRRRggggg");
  EXPECT_EQ(redAcross("REPEAT"), "RgRgRgRgRg");
  EXPECT_EQ(redAcross("REFLECT"), "RggRRggRRg");
}

TEST(ImagePaint, InterpolatesPremultipliedSoHiddenColourStaysHidden) {
  const auto expected = [](double x, double y) {
    const double right = std::clamp(x / 40 - 0.5, 0.0, 1.0);
    const double down = std::clamp(y / 40 - 0.5, 0.0, 1.0);
    const double alpha = std::max(1 - (1 - right) * down, 1e-9);
    return Colour{255 * (1 - right) * (1 - down) / alpha, 255 * right * (1 - down) / alpha,
                  255 * right * down / alpha, 255 * alpha};
  };
  EXPECT_LE(worstError(drawImagePaint("BILINEAR", "PAD", "[40, 0, 0, 40, 0, 0]"), expected), 1);
}

TEST(ImagePaint, AveragesWhatItMinifiesOnlyWhenSmooth) {
  const auto mean = [](double, double) { return Colour{85, 85, 85, 191.25}; };
  const char* tiny = "[0.137, 0.05, -0.05, 0.137, 0, 0]";
  EXPECT_LE(worstError(drawImagePaint("SMOOTH", "REPEAT", tiny), mean), 2);
  EXPECT_GT(worstError(drawImagePaint("BILINEAR", "REPEAT", tiny), mean), 100);
}

TEST(Gradient, HoldsUpFarFromWhereItStarts) {
  const auto stripes = [](double start) {
    return drawPaint(fmt::format(R"("extend": "REFLECT", "linear": {{"x0": {}, "x1": {}, {}}})", start,
                                 start + 20, kStops));
  };
  EXPECT_LE(worstDifference(stripes(-4e10), stripes(0)), 1);
  const Frame rim =
      drawPaint(fmt::format(R"("radial": {{"x1": -1e6, "r0": 1000060, "r1": 1000060.5, {}}})", kStops));
  EXPECT_THAT(pixelAt(rim, 58, 5), testing::ElementsAre(255, 0, 0, 255));
  EXPECT_THAT(pixelAt(rim, 62, 5), testing::ElementsAre(0, 0, 255, 255));
}

TEST(Pattern, EqualsItsTileDrawnOverAndOver) {
  const std::string motif = rectItem(2, 3, 30, 6.5, R"("color": "#f008")", 2) +
                            R"(, {"quads": {"centers": [9, 9], "radius": [5], "color": ["teal"]}})";
  std::string copies;
  for (int i = 0; i < 7 * 7; ++i) {
    copies +=
        (i ? "," : "") +
        groupItem(fmt::format(R"("transform": [1, 0, 0, 1, {}, {}])", i % 7 * 20 - 20, i / 7 * 15),
                  R"({"clip": {"x": 1, "width": 20, "height": 15}, "group": {"items": [)" + motif + "]}}");
  }
  const Frame pattern = drawPaint(
      fmt::format(R"("pattern": {{"tile": {{"x": 1, "width": 20, "height": 15}}, "items": [{}]}})", motif));
  EXPECT_GT(inkIn(pattern), 1000);
  EXPECT_LE(worstDifference(pattern, drawItems(copies)), 1);
}

std::string patternPaint(double side, const std::string& items) {
  return fmt::format(R"("pattern": {{"tile": {{"width": {0}, "height": {0}}}, "items": [{1}]}})", side,
                     items);
}

TEST(Pattern, DrawsOnlyWhatShowsOfAVastTile) {
  // The frame lies across four repeats, and sees a corner of each. Two of the corners hold a pattern too.
  const std::string dots = patternPaint(10, rectItem(2, 2, 5, 5, R"("color": "teal")"));
  const std::string near = rectItem(0, 0, 40, 30, dots);
  const std::string vast = patternPaint(1e6, near + "," + rectItem(1e6 - 20, 1e6 - 20, 90, 90, dots));
  const char* centred = R"("transform": [1, 0, 0, 1, 60, 45])";
  const Frame drawn = drawPaint(vast + ", " + centred);
  EXPECT_NEAR(inkIn(drawn), 16 * 25, 0.1);
  EXPECT_EQ(
      worstDifference(drawn, drawItems(groupItem(centred, near + "," + rectItem(-20, -20, 20, 20, dots)))),
      0);

  const DrawList small =
      lower(sceneOf(4000, 4000, "", rectItem(500, 500, 20, 20, patternPaint(2000, ""))), {});
  EXPECT_LE(small.targets[0].width * small.targets[0].height, 30U * 30U);
}

TEST(Pattern, KeepsItsWeightWhenShrunkToAFewPixels) {
  const std::string dots =
      patternPaint(10, R"({"quads": {"centers": [5, 5], "radius": [4], "color": ["red"]}})");
  for (const double scale : {0.001, 0.1, 0.2, 0.3}) {
    const Frame frame = drawPaint(fmt::format(R"({0}, "transform": [{1}, 0, 0, {1}, 0, 0])", dots, scale));
    EXPECT_NEAR(inkIn(frame) / (120 * 90), std::numbers::pi * 0.16, 0.015) << scale;
  }
}

TEST(Paint, NamesItsBadField) {
  for (const auto& bad : std::vector<std::pair<std::string, std::string>>{
           {"", "fill: is empty"},
           {R"("color": "red", "opacity": 2)", "fill.opacity: 2 is more than 1"},
           {R"("color": "red", "transform": [1, 2])", "fill.transform: has 2 numbers"},
           {R"("linear": {"x1": 1})", "fill.linear.stops: is required"},
           {R"("sweep": {"stops": [{"offset": 1, "color": "red"}, {"color": "red"}]})",
            "fill.sweep.stops[1].offset: 0 is less"},
           {R"("radial": {"r1": -1})", "fill.radial.r1: -1 is negative"},
           {R"("image": {"asset": "absent"})", "fill.image.asset"},
           {R"("pattern": {})", "fill.pattern.tile: is required"},
           {R"("pattern": {"tile": {}, "items": [{"quads": {"centers": [1]}}]})",
            "fill.pattern.items[0].quads.centers"}}) {
    EXPECT_THAT([&] { drawPaint(bad.first); },
                FailsWith(ErrorCode::BadInput, "layers[0].items[0].path." + bad.second));
  }
}

}  // namespace
}  // namespace karat::test
