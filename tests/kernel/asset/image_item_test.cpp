// Where an Image item puts its pixels.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "kernel/asset/minify.h"
#include "tests/kernel/asset/image_files.h"
#include "tests/support/scenes.h"

namespace karat::test {
namespace {

Frame drawWithImage(const Frame& image, const std::string& items, uint32_t width = 40, uint32_t height = 40) {
  v1::Scene scene = sceneOf(width, height, "", items);
  (*scene.mutable_assets())["a"].set_data(imageFile(AssetFormat::Png, image));
  return drawOnCpu(scene);
}

// Left, top, right and bottom; the last two are exclusive.
Levels inkBounds(const Frame& frame) {
  Levels bounds{999, 999, 0, 0};
  for (int y = 0; y < static_cast<int>(frame.height); ++y) {
    for (int x = 0; x < static_cast<int>(frame.width); ++x) {
      if (levelsAt(frame, x, y)[3] == 0) continue;
      bounds = {std::min(bounds[0], x), std::min(bounds[1], y), std::max(bounds[2], x + 1), y + 1};
    }
  }
  return bounds;
}

TEST(ImageItem, AtItsOwnSizeKeepsEveryPixel) {
  const Frame image = noiseFrame(40, 40, 1, true);
  for (const char* sampling : {"SMOOTH", "BILINEAR", "NEAREST"}) {
    const std::string item = fmt::format(R"({{"image": {{"asset": "a", "sampling": "{}"}}}})", sampling);
    EXPECT_EQ(largestDifference(drawWithImage(image, item), image), 0) << sampling;
  }
}

TEST(ImageItem, DrawnSmallerIsTheFilteredCopyOnWholePixels) {
  const Frame image = noiseFrame(190, 110, 1, true);
  const Frame drawn = drawWithImage(image, R"({"image": {"asset": "a", "fit": "STRETCH",
    "rect": {"x": 0.3, "y": -0.4, "width": 39.5, "height": 40.1}}})");
  EXPECT_EQ(largestDifference(drawn, minify(image.view(), 40, 40)), 0);
}

TEST(ImageItem, FitsItsRectangle) {
  // Black at both ends, which COVER crops.
  const Frame wide = frameFrom(80, 20, [](int x, int) {
    return Levels{x < 20 || x >= 60 ? 0 : 255, 0, 0, 255};
  });
  const auto fitted = [&](const char* fit) {
    return drawWithImage(wide, fmt::format(R"({{"image": {{"asset": "a", "fit": "{}",
      "rect": {{"x": 4, "y": 2, "width": 32, "height": 24}}}}}})",
                                           fit));
  };
  EXPECT_EQ(inkBounds(fitted("CONTAIN")), (Levels{4, 10, 36, 18}));
  EXPECT_EQ(inkBounds(fitted("COVER")), (Levels{4, 2, 36, 26}));
  EXPECT_EQ(inkBounds(fitted("STRETCH")), (Levels{4, 2, 36, 26}));
  EXPECT_EQ(levelsAt(fitted("COVER"), 4, 2), (Levels{255, 0, 0, 255}));
  EXPECT_EQ(levelsAt(fitted("STRETCH"), 4, 2), (Levels{0, 0, 0, 255}));
}

TEST(ImageItem, FollowsItsGroupsTransform) {
  const auto transformed = [](const char* transform) {
    return drawWithImage(quadrantsFrame(160, 160), fmt::format(R"({{"group": {{"transform": [{}],
      "items": [{{"image": {{"asset": "a"}}}}]}}}})",
                                                               transform));
  };
  EXPECT_EQ(cornerColours(transformed("-0.25, 0, 0, 0.25, 40.2, 0")), "GRWB");
  EXPECT_EQ(cornerColours(transformed("0, 0.25, -0.25, 0, 40, 0")), "BRWG");
  const Frame diamond = transformed("0.125, 0.125, -0.125, 0.125, 20, 0");
  EXPECT_EQ(levelsAt(diamond, 20, 8), (Levels{255, 0, 0, 255}));
  EXPECT_EQ(levelsAt(diamond, 2, 2)[3], 0);
  EXPECT_NEAR(levelsAt(diamond, 25, 5)[3], 128, 1);
}

TEST(ImageItem, TakesOpacityAndAnySize) {
  const auto drawn = [](const char* fields) {
    return drawWithImage(quadrantsFrame(64, 64), fmt::format(R"({{"image": {{"asset": "a", {}}}}})", fields));
  };
  EXPECT_EQ(levelsAt(drawn(R"("opacity": 0.2)"), 3, 3), (Levels{255, 0, 0, 51}));
  EXPECT_EQ(inkBounds(drawn(R"("rect": {"x": 5.1, "y": 7.1, "width": 0.1, "height": 0.1})")),
            (Levels{5, 7, 6, 8}));
  EXPECT_EQ(inkBounds(drawn(R"("rect": {"width": 0, "height": 9})")), (Levels{999, 999, 0, 0}));
  EXPECT_EQ(cornerColours(drawn(R"("rect": {"width": 1e9, "height": 1e9})")), "RRRR");
  EXPECT_EQ(cornerColours(drawn(R"("rect": {"width": 1e100, "height": 1e100})")), "RRRR");
}

}  // namespace
}  // namespace karat::test
