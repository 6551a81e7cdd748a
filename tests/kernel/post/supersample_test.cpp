#include <gtest/gtest.h>

#include "kernel/image/encode.h"
#include "tests/kernel/post/light.h"

namespace karat::test {
namespace {

// Each covers the middle of a 64x48 frame in white pieces, whose edges miss the pixel grid.
std::vector<std::string> tilings() {
  std::string fan;
  std::string bars;
  std::string pictures;
  std::string clipped;
  std::string centres;
  const auto next = [](std::string& list) -> std::string& { return list += list.empty() ? "" : ","; };
  for (int i = 0; i < 7; ++i) {
    const auto corner = [](int k) {
      return fmt::format("{}, {}", 31.3 + 90 * std::cos(k % 7 * 2 * M_PI / 7),
                         23.7 + 90 * std::sin(k % 7 * 2 * M_PI / 7));
    };
    const std::string wedge =
        fmt::format(R"("polygon": {{"points": [31.3, 23.7, {}, {}]}})", corner(i), corner(i + 1));
    next(fan) += fmt::format(R"({{"path": {{{}, "fill": {{"color": "#fff"}}}}}})", wedge);
    next(clipped) +=
        groupItem(fmt::format(R"("clipPath": {{{}}})", wedge), rectItem(0, 0, 64, 48, R"("color": "#fff")"));
    next(bars) += fmt::format(
        R"({{"lines": {{"points": [{0}, 0, {0}, 48], "width": [9.3], "cap": "BUTT", "color": ["#fff"]}}}},
        {{"path": {{"d": "M{1} 0V48", "stroke": {{"width": 4.1, "paint": {{"color": "#fff"}}}}}}}})",
        13.4 * i, 13.4 * i + 6.7);
    next(pictures) += fmt::format(R"({{"image": {{"asset": "white", "fit": "STRETCH", "sampling": "NEAREST",
        "rect": {{"x": {}, "width": 9.3, "height": 48}}}}}})",
                                  9.3 * i);
  }
  for (int i = 0; i < 900; ++i)
    next(centres) += fmt::format("{}, {}", i % 30 * 2.7, std::floor(i / 30.0) * 2.7);
  const std::string cells = fmt::format(
      R"({{"quads": {{"shape": "SQUARE", "centers": [{}], "radius": [1.35], "color": ["#fff"]}}}})", centres);
  return {fan,
          bars,
          pictures,
          clipped,
          cells,
          groupItem(R"("transform": [0.96, 0.28, -0.28, 0.96, 5, -15])", cells),
          groupItem(R"("transform": [1.3, 0, 0, 1, 0, 0])", cells)};
}

// The least and the greatest alpha away from the frame's edges.
std::pair<int, int> coverOf(const std::string& items, int samples) {
  v1::Scene scene = sceneWith(fmt::format(R"("supersample": {})", samples), items);
  (*scene.mutable_assets())["white"].set_data(encodePng(drawOnCpu(sceneOf(2, 2, "#fff", "")).view()));
  const Frame frame = drawOnCpu(scene);
  std::pair range{255, 0};
  for (uint32_t y = 8; y < 40; ++y) {
    for (uint32_t x = 8; x < 56; ++x)
      range = {std::min(range.first, pixelAt(frame, x, y)[3]),
               std::max(range.second, pixelAt(frame, x, y)[3])};
  }
  return range;
}

TEST(Supersample, RemovesTheSeamsBetweenAbuttingShapes) {
  for (std::string items : tilings()) {
    SCOPED_TRACE(items.substr(0, 120));
    EXPECT_LT(coverOf(items, 1).first, 225);
    for (const int samples : {2, 4, 8}) EXPECT_EQ(coverOf(items, samples).first, 255) << samples;
    if (items.find("#fff") == std::string::npos) continue;
    // Nor do they overlap, which translucent ones would show.
    for (size_t at = 0; (at = items.find("#fff\"", at)) != std::string::npos;) items.replace(at, 4, "#fff8");
    EXPECT_EQ(coverOf(items, 4), std::pair(0x88, 0x88));
  }
}

TEST(Supersample, KeepsSizesAndAreas) {
  const std::vector<std::pair<const char*, double>> shapes{
      {R"({"quads": {"centers": [30.2, 20.4], "radius": [13], "color": ["#fff"]}})", M_PI * 169},
      {R"({"quads": {"shape": "DIAMOND", "centers": [30.2, 20.3], "radius": [13.1], "color": ["#fff"]}})",
       2 * 13.1 * 13.1},
      {R"({"lines": {"points": [5, 5, 45, 35], "width": [0.1], "cap": "BUTT", "color": ["#fff"]}})", 5},
      {R"({"path": {"d": "M3 4L60 9L22 44Z", "fill": {"color": "#fff"}}})", 0.5 * (57 * 40 - 5 * 19)}};
  for (const auto& [item, area] : shapes) {
    for (const int samples : {2, 4, 8}) {
      const Frame frame = drawOnCpu(sceneWith(fmt::format(R"("supersample": {})", samples), item));
      EXPECT_EQ(frame.width, 64U);
      EXPECT_NEAR(inkIn(frame), area, 0.03 * area) << item << samples;
    }
  }
}

TEST(Supersample, LeavesSoftThingsAsWideAsTheyWere) {
  const std::string soft =
      fmt::format(R"({{"quads": {{"centers": [16, 24], "radius": [9], "aa": [6], "color": ["#f80"]}}}}, {})",
                  groupItem(R"("blur": {"sigma": [3]})", rectItem(40, 12, 14, 24, R"("color": "#08f")")));
  const auto drawn = [&](int samples) {
    return drawOnCpu(sceneWith(
        fmt::format(R"("supersample": {}, "background": "#000", "post": [{{"blur": {{"sigma": [1]}}}}])",
                    samples),
        soft));
  };
  EXPECT_LE(worstDifference(drawn(4), drawn(1)), 2);
}

}  // namespace
}  // namespace karat::test
