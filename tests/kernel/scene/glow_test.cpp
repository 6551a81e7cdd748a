// The gates that the glow ladder's numbers were chosen to pass, measured across a horizontal stroke.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "kernel/scene/glow_rungs.h"
#include "tests/support/scenes.h"

namespace karat::test {
namespace {

using Rgba = std::array<int, 4>;

constexpr const char* kDarkGround = "#0c0e16";
constexpr const char* kLightGround = "#f2efe9";
constexpr const char* kPath = "[-200, 100.5, 300, 100.5]";

std::string glowItem(const std::string& ink, const char* ground, double width = 2, const char* path = kPath) {
  return fmt::format(R"({{"glowStroke": {{"points": {}, "width": {}, "color": "{}", "ground": "{}"}}}})",
                     path, width, ink, ground);
}

std::string plainItem(double width, const std::string& ink) {
  return fmt::format(R"({{"lines": {{"points": {}, "width": [{}], "color": ["{}"]}}}})", kPath, width, ink);
}

// What the ladder replaces: three crisp passes at the pure hue.
std::string threePassItems() {
  return fmt::format("{}, {}, {}", plainItem(2 * 9, "#22d3ee2e"), plainItem(2 * 4.5, "#22d3ee78"),
                     plainItem(2 * 1.6, "#22d3ee"));
}

int brightness(const Rgba& pixel) { return pixel[0] + pixel[1] + pixel[2]; }

struct CrossSection {
  std::vector<Rgba> outward;  // from the centre to the last lit pixel
  Rgba ground;

  CrossSection(const char* background, const std::string& items) {
    const Frame frame = drawOnCpu(sceneOf(100, 201, background, items));
    ground = pixelAt(frame, 50, 0);
    for (uint32_t y = 100; pixelAt(frame, 50, y) != ground; ++y) {
      EXPECT_EQ(pixelAt(frame, 50, y), pixelAt(frame, 50, 200 - y));
      outward.push_back(pixelAt(frame, 50, y));
    }
  }

  int litPixels() const { return 2 * static_cast<int>(outward.size()) - 1; }
  // The alpha that the blue of #22d3ee would need to light the outermost two pixels so.
  double rimAlpha() const {
    return (outward[outward.size() - 2][2] - ground[2]) / static_cast<double>(0xee - ground[2]);
  }

  // A band is a plateau followed by a drop: somewhere outside the core, the fall gets steeper again.
  int worstSteepening() const {
    int worst = 0;
    for (size_t i = 3; i < outward.size(); ++i) {
      const int before = brightness(outward[i - 2]) - brightness(outward[i - 1]);
      worst = std::max(worst, brightness(outward[i - 1]) - brightness(outward[i]) - before);
    }
    return worst;
  }
};

double contrastRatio(const Rgba& a, const Rgba& b) {
  const auto luminance = [](const Rgba& pixel) {
    const auto linear = [&](int c) {
      return pixel[c] <= 10 ? pixel[c] / 255.0 / 12.92 : std::pow((pixel[c] / 255.0 + 0.055) / 1.055, 2.4);
    };
    return 0.2126 * linear(0) + 0.7152 * linear(1) + 0.0722 * linear(2) + 0.05;
  };
  return std::max(luminance(a), luminance(b)) / std::min(luminance(a), luminance(b));
}

constexpr std::array kInks{"#22d3ee", "#f59e0b", "#ff0000", "#00ff00", "#0000ff", "#e879f9", "#ffffff"};

TEST(Glow, ReachesWideAndFallsSmoothlyFromAWhiteHotCore) {
  for (const char* ink : kInks) {
    SCOPED_TRACE(ink);
    const CrossSection glow(kDarkGround, glowItem(ink, "DARK"));
    EXPECT_GE(glow.litPixels(), 26);
    EXPECT_LE(glow.litPixels(), 30);
    EXPECT_GE(brightness(glow.outward[0]), 730);
    EXPECT_TRUE(std::ranges::is_sorted(glow.outward, std::greater{}, brightness));
    EXPECT_LE(glow.worstSteepening(), 3) << "rounding alone gives up to one level in each channel";
  }
  EXPECT_LT(brightness(CrossSection(kDarkGround, plainItem(2, "#22d3ee")).outward[0]), 500);
}

TEST(Glow, HasNoRimAndKeepsTheInksHue) {
  const CrossSection glow(kDarkGround, glowItem("#22d3ee", "DARK"));
  EXPECT_LE(kRungs[0].alpha, 0.06);
  EXPECT_LE(glow.rimAlpha(), 0.06);
  for (size_t i = 2; i < 9; ++i) {
    // Between blue and green, as the ink is: (0xd3 - 0x22) / (0xee - 0x22).
    const auto gain = [&](int c) { return static_cast<double>(glow.outward[i][c] - glow.ground[c]); };
    EXPECT_NEAR((gain(1) - gain(0)) / (gain(2) - gain(0)), 0.87, 0.07) << i;
    EXPECT_LT(gain(0), 0.3 * gain(2)) << i;
  }
}

TEST(Glow, GatesFailAThreePassLadder) {
  const CrossSection crude(kDarkGround, threePassItems());
  EXPECT_LT(crude.litPixels(), 26);
  EXPECT_GT(crude.rimAlpha(), 0.06);
  EXPECT_LT(brightness(crude.outward[0]), 730);
  EXPECT_GT(crude.worstSteepening(), 3);
}

TEST(Glow, ScalesWithItsCore) {
  const CrossSection narrow(kDarkGround, glowItem("#22d3ee", "DARK", 2));
  const CrossSection wide(kDarkGround, glowItem("#22d3ee", "DARK", 8));
  for (size_t i = 2; i < narrow.outward.size(); ++i) EXPECT_EQ(wide.outward[4 * i], narrow.outward[i]) << i;
}

TEST(Glow, StandsOutOnLightGroundOnlyWhenToldOfIt) {
  for (const char* ink : kInks) {
    const CrossSection deepened(kLightGround, glowItem(ink, "LIGHT"));
    EXPECT_GE(contrastRatio(deepened.outward[0], deepened.ground), 3) << ink;
    const CrossSection whitened(kLightGround, glowItem(ink, "DARK"));
    EXPECT_LT(contrastRatio(whitened.outward[0], whitened.ground), 1.2) << ink;
  }
  EXPECT_THAT(CrossSection(kLightGround, glowItem("#22d3ee", "LIGHT")).outward[0],
              testing::ElementsAre(14, 84, 95, 255));
}

TEST(Glow, ShowsNoBeadsAtJoints) {
  const auto draw = [](const std::string& items) { return drawOnCpu(sceneOf(100, 201, kDarkGround, items)); };
  const Frame whole = draw(glowItem("#22d3ee", "DARK"));
  const Frame jointed =
      draw(glowItem("#22d3ee", "DARK", 2, "[-200, 100.5, 31, 100.5, 50, 100.5, 40, 100.5, 300, 100.5]"));
  EXPECT_TRUE(std::ranges::equal(jointed.pixels, whole.pixels));
  const Frame separate = draw(glowItem("#22d3ee", "DARK", 2, "[-200, 100.5, 50, 100.5]") + ", " +
                              glowItem("#22d3ee", "DARK", 2, "[50, 100.5, 300, 100.5]"));
  EXPECT_GT(brightness(pixelAt(separate, 50, 104)), brightness(pixelAt(whole, 50, 104)) + 20);
}

}  // namespace
}  // namespace karat::test
