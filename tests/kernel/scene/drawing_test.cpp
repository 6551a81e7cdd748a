// Pictures whose answer is known without any reference.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <numbers>

#include "kernel/draw/digest.h"
#include "kernel/scene/lower.h"
#include "tests/kernel/scene/pictures.h"

namespace karat::test {
namespace {

using testing::ElementsAre;

std::string digestOf(const v1::Scene& scene, const v1::View& view = {}) {
  return digest(drawOnCpu(scene, view).view());
}

TEST(Drawing, KeepsEveryBackgroundColourExactly) {
  for (int alpha = 1; alpha < 256; ++alpha) {
    for (int red = alpha % 5; red < 256; red += 5) {
      const Frame frame = drawOnCpu(sceneOf(1, 1, fmt::format("#{:02x}ff01{:02x}", red, alpha), ""));
      ASSERT_THAT(pixelAt(frame, 0, 0), ElementsAre(red, 255, 1, alpha));
    }
  }
  EXPECT_THAT(pixelAt(drawOnCpu(sceneOf(1, 1, "#ffffff00", "")), 0, 0), ElementsAre(0, 0, 0, 0));
}

TEST(Drawing, GivesShapesTheirArea) {
  const auto area = [](const char* shape, double inner) {
    return inkIn(drawOnCpu(sceneOf(
        100, 100, "",
        fmt::format(
            R"({{"quads": {{"shape": "{}", "centers": [50.3, 49.8], "radius": [40], "inner": [{}], "color": ["red"]}}}})",
            shape, inner))));
  };
  constexpr double kPi = std::numbers::pi;
  EXPECT_NEAR(area("CIRCLE", 0), kPi * 1600, 3);
  EXPECT_NEAR(area("RING", 30), kPi * 700, 3);
  EXPECT_NEAR(area("SQUARE", 10), 6400 - (4 - kPi) * 100, 10);
  EXPECT_NEAR(area("TRIANGLE", 0), 3200, 5);
  EXPECT_NEAR(area("DIAMOND", 0), 3200, 5);
}

TEST(Drawing, KeepsAThinLineAsLightAsItIsThin) {
  const Frame frame = drawOnCpu(sceneOf(
      220, 90, "",
      R"({"lines": {"points": [10, 10, 202, 66], "width": [0.2], "cap": "BUTT", "color": ["red"]}})"));
  EXPECT_NEAR(inkIn(frame), 200 * 0.2, 1);
}

// The known cost of summing signed areas: where two edges coincide, a partly covered pixel counts twice.
TEST(Drawing, MakesOnlyTheEdgePixelsOfARetracedStrokeHeavier) {
  const auto stroked = [](const char* data) {
    return drawItems(fmt::format(
        R"({{"path": {{"d": "{}", "stroke": {{"paint": {{"color": "#00000080"}}, "width": 6, "join": "BEVEL"}}}}}})",
        data));
  };
  const Frame once = stroked("M10 10 L106 38");
  const Frame twice = stroked("M10 10 L106 38 Z");
  for (size_t i = 3; i < once.pixels.size(); i += 4) {
    ASSERT_GE(twice.pixels[i] + 1, once.pixels[i]);
    ASSERT_LE(twice.pixels[i], std::min(2 * once.pixels[i] + 2, 128));
  }
}

TEST(Drawing, DrawsNothingForASizeOfZero) {
  for (const char* aa : {"0", "0.75"}) {
    const std::string style = fmt::format(R"("aa": [{}], "color": ["red"]}}}})", aa);
    for (const char* item :
         {R"({"quads": {"centers": [4.5, 4.5], "radius": [0], )",
          R"({"quads": {"shape": "TRIANGLE", "centers": [4.5, 4.5], "radius": [0], )",
          R"({"quads": {"shape": "RING", "centers": [4.5, 4.5], "radius": [2], "inner": [2], )",
          R"({"lines": {"points": [0, 4.5, 9, 4.5], "width": [0], )",
          R"({"lines": {"points": [4.5, 4.5, 4.5, 4.5], "width": [5], "cap": "BUTT", )"}) {
      EXPECT_EQ(inkIn(drawOnCpu(sceneOf(9, 9, "", item + style))), 0) << item;
    }
  }
}

TEST(Drawing, DrawsAZeroLengthRoundLineAsADot) {
  const Frame frame = drawOnCpu(
      sceneOf(30, 30, "", R"({"lines": {"points": [15, 15, 15, 15], "width": [20], "color": ["red"]}})"));
  EXPECT_NEAR(inkIn(frame), std::numbers::pi * 100, 1);
}

TEST(Drawing, TilesAbuttingHardShapesWithoutGapOrOverlap) {
  for (
      const char* item :
      {R"("shape": "SQUARE", "centers": [0.5, 0.5, 8.5, 0.5, 0.5, 8.5, 8.5, 8.5], "radius": [4])",
       R"("shape": "DIAMOND", "centers": [4.5, 4.5, 0.5, 0.5, 8.5, 0.5, 0.5, 8.5, 8.5, 8.5], "radius": [4])"}) {
    const Frame frame = drawOnCpu(
        sceneOf(8, 8, "", fmt::format(R"({{"quads": {{{}, "aa": [0], "color": ["#ff000080"]}}}})", item)));
    for (uint32_t i = 0; i < 64; ++i) ASSERT_EQ(pixelAt(frame, i % 8, i / 8)[3], 0x80) << item << " at " << i;
  }
}

TEST(Drawing, DrawsALineTheSameHoweverFarItsEndsAre) {
  const auto reaching = [](double far) {
    return drawOnCpu(sceneOf(
        64, 48, "#000",
        fmt::format(
            R"({{"lines": {{"points": [{0}, {1}, {2}, {3}, 3, 40, {2}, 40], "width": [3], "color": ["#fff"]}}}})",
            -far, -far / 2, far, far / 2)));
  };
  const Frame near = reaching(200);
  for (const double far : {1e4, 1e9, 1e30, 1e100}) {
    const Frame frame = reaching(far);
    for (size_t i = 0; i < near.pixels.size(); ++i) ASSERT_NEAR(frame.pixels[i], near.pixels[i], 1) << far;
  }
}

TEST(Drawing, FillsTheFrameFromInsideAVastShapeAndNotFromOutside) {
  for (const char* shape : {"CIRCLE", "SQUARE", "TRIANGLE", "DIAMOND"}) {
    const auto ink = [&](double x) {
      return inkIn(drawOnCpu(sceneOf(
          7, 5, "",
          fmt::format(
              R"({{"quads": {{"shape": "{}", "centers": [{}, 0], "radius": [1e40], "color": ["red"]}}}})",
              shape, x))));
    };
    EXPECT_EQ(ink(1e39), 35) << shape;
    EXPECT_EQ(ink(-2e40), 0) << shape;
  }
}

TEST(Drawing, OrdersLayersByZAndThenAsGiven) {
  const auto layer = [](int z, const char* colour) {
    return fmt::format(
        R"({{"z": {}, "items": [{{"quads": {{"centers": [0, 0], "radius": [9], "color": ["{}"]}}}}]}})", z,
        colour);
  };
  const v1::Scene scene = sceneFromJson(fmt::format(R"({{"width": 1, "height": 1, "layers": [{}, {}, {}]}})",
                                                    layer(2, "#f00"), layer(2, "#0f0"), layer(-1, "#00f")));
  EXPECT_THAT(pixelAt(drawOnCpu(scene), 0, 0), ElementsAre(0, 255, 0, 255));
  const DrawList list = lower(scene, {});
  EXPECT_THAT((std::array{list.commands[0].layer, list.commands[1].layer, list.commands[2].layer}),
              ElementsAre(2, 0, 1));
}

TEST(Drawing, LetsNoInkOutOfAClip) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    v1::Scene scene = randomScene(seed);
    scene.clear_background();
    for (v1::Layer& layer : *scene.mutable_layers()) layer.clear_clip();
    const Frame whole = drawOnCpu(scene);
    for (v1::Layer& layer : *scene.mutable_layers()) {
      layer.mutable_clip()->set_x(9.5);
      layer.mutable_clip()->set_y(6.6);
      layer.mutable_clip()->set_width(61);
      layer.mutable_clip()->set_height(30);
    }
    const Frame clipped = drawOnCpu(scene);
    for (uint32_t y = 0; y < whole.height; ++y) {
      for (uint32_t x = 0; x < whole.width; ++x) {
        const bool inside = x >= 9 && x < 70 && y >= 7 && y < 37;
        ASSERT_EQ(pixelAt(clipped, x, y), (inside ? pixelAt(whole, x, y) : std::array<int, 4>{}))
            << "seed " << seed;
      }
    }
  }
}

TEST(Drawing, FitsASceneByRedrawingItsGeometry) {
  const auto at = [](int size) {
    return sceneOf(
        10 * size, 5 * size, "#123",
        fmt::format(R"({{"quads": {{"centers": [{0}, {0}], "radius": [{1}], "color": ["#fff"]}}}})", 2 * size,
                    size));
  };
  v1::View view;
  view.set_fit_width(500);
  view.set_fit_height(20);
  EXPECT_EQ(digestOf(at(16), view), digestOf(at(4)));
  view.set_scale(2);
  EXPECT_EQ(digestOf(at(16), view), digestOf(at(8)));
}

TEST(Drawing, TakesColoursFromThePaletteFirst) {
  const Frame frame = drawOnCpu(
      sceneFromJson(R"({"width": 1, "height": 1, "background": "red", "palette": {"red": "#c01020"}})"));
  EXPECT_THAT(pixelAt(frame, 0, 0), ElementsAre(0xc0, 0x10, 0x20, 255));
}

TEST(Drawing, GivesOneBatchAndSeparateItemsTheSamePixels) {
  const v1::Scene batched = workload("graph", 3);
  v1::Scene separate = batched;
  v1::Layer& layer = *separate.mutable_layers(0);
  layer.mutable_items()->RemoveLast();
  const v1::Quads& all = batched.layers(0).items(1).quads();
  for (int i = 0; i < all.radius_size(); ++i) {
    v1::Quads& one = *layer.add_items()->mutable_quads();
    one.mutable_centers()->Add(all.centers().begin() + 2 * i, all.centers().begin() + 2 * i + 2);
    one.add_radius(all.radius(i));
    one.add_rgba(all.rgba(i));
  }
  EXPECT_EQ(digestOf(separate), digestOf(batched));
}

}  // namespace
}  // namespace karat::test
