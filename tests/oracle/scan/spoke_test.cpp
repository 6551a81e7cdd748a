// The gates of spokeScore and the point where spokes converge. Each gate has a picture that must fail it.
#include <gtest/gtest.h>

#include <cmath>

#include "oracle/scan/scan.h"
#include "tests/oracle/scan/pictures.h"
#include "tests/support/files.h"

namespace karat::test {
namespace {

constexpr double kLeastForStarbursts = 0.6;
constexpr double kMostForFills = 0.05;
constexpr double kMostForTextAndNoise = 0.15;
constexpr double kLeastRiseFromSpokes = 0.2;

constexpr uint32_t kNight = 0x0c0e16ff;
constexpr uint32_t kPaper = 0xf2efe9ff;

v1::ScanReport scanOf(const Picture& picture) { return scan(picture.frame().view()); }
double scoreOf(const Picture& picture) { return scanOf(picture).spoke_score(); }

void expectSpokes(const v1::ScanReport& report, const Starburst& burst, double mostMiss = 2) {
  SCOPED_TRACE(fmt::format("{} rays of {} px from ({}, {}) at {} degrees, edges {}, ink {:08x}", burst.rays,
                           burst.width, burst.x, burst.y, burst.firstDegrees, static_cast<int>(burst.edges),
                           burst.rgba));
  EXPECT_GE(report.spoke_score(), kLeastForStarbursts);
  ASSERT_TRUE(report.has_spoke_origin());
  EXPECT_LE(std::hypot(report.spoke_origin().x() - burst.x, report.spoke_origin().y() - burst.y), mostMiss);
}

TEST(Spokes, StarburstsPassAtEveryRotation) {
  for (const Edges edges : {Edges::Smooth, Edges::Hard, Edges::Soft}) {
    for (const double width : {1, 2}) {
      for (int degrees = 0; degrees < 45; ++degrees) {
        const Starburst burst{
            64 + degrees % 4 / 2.0, 64 + degrees % 3 / 2.0, 8, 60, width, 1.0 * degrees, 360, edges};
        expectSpokes(scanOf(Picture(128, 128, kNight).starburst(burst)), burst);
      }
    }
  }
}

TEST(Spokes, StarburstsPassAtAnyDensityAndSize) {
  struct Layout {
    int width, height, rays;
  };
  for (const auto [width, height, rays] : {Layout{128, 128, 12},
                                           {128, 128, 48},
                                           {256, 256, 36},
                                           {256, 256, 128},
                                           {640, 480, 9},
                                           {640, 480, 240}}) {
    for (int variant = 0; variant < 6; ++variant) {
      const Starburst burst{width / 2.0,       height / 2.0,  rays, 0.46 * height,
                            1.0 + variant % 2, 1.7 * variant, 360,  static_cast<Edges>(variant / 2)};
      expectSpokes(scanOf(Picture(width, height, kNight).starburst(burst)), burst);
    }
  }
  const Starburst large{2900, 400, 100};
  expectSpokes(scanOf(Picture(3840, 2160, kNight).starburst(large)), large);
}

TEST(Spokes, StarburstsPassInAnyColourOnAnyGround) {
  using Colours = std::pair<uint32_t, uint32_t>;
  for (const auto& [ground, ink] : {Colours{kPaper, 0x101010ff},
                                    {0xffffffff, 0xffff00ff},
                                    {0xff, 0x0000ffff},
                                    {0xff0000ff, 0x00a000ff},
                                    {0x808080ff, 0xa0a0a0ff},
                                    {kNight, 0xffffff30},
                                    {0, 0x000000ff},
                                    {0, 0x38bdf880},
                                    {0x20406080, 0xffffffff}}) {
    for (int variant = 0; variant < 6; ++variant) {
      const Starburst burst{
          90, 150, 17, 1e4, 1.0 + variant % 2, 3.1 * variant, 360, static_cast<Edges>(variant / 2), ink};
      expectSpokes(scanOf(Picture(300, 220, ground).starburst(burst)), burst);
    }
  }
}

TEST(Spokes, ShowOverOtherInk) {
  // The rays are as far from the background as the panel is.
  const Starburst red{150, 100, 20, 1e4, 1, 4, 360, Edges::Smooth, 0xff0000ff};
  expectSpokes(scan(Picture(300, 200, 0x0000ffff).starburst(red).frame().view(), {}, 0xff), red);
  // The rays' colour is the commonest of the border.
  const Starburst white{150, 100, 40, 1e4, 2, 4, 360, Edges::Hard};
  const v1::ScanReport report = scanOf(Picture(300, 200, 0x404040ff).noise(3, false).starburst(white));
  EXPECT_EQ(report.background(), "#ffffffff");
  expectSpokes(report, white);
}

TEST(Spokes, ConvergeAtACornerOrOutsideTheFrame) {
  for (const Edges edges : {Edges::Smooth, Edges::Hard}) {
    for (Starburst fan : {Starburst{0, 0, 12, 1e4, 1, 5, 80},
                          {-400, 200, 12, 1e4, 2, -10, 30},
                          {300, 900, 5, 1e4, 1, 255, 40},
                          {20, 300, 3, 1e4, 1, -20, 45}}) {
      fan.edges = edges;
      expectSpokes(scanOf(Picture(800, 600, kNight).starburst(fan)), fan, 5);
    }
  }
}

TEST(Spokes, RegionKeepsTheFramesCoordinates) {
  const Starburst burst{400, 200, 16, 90};
  v1::ScanOptions options;
  options.mutable_region()->set_x(301);
  options.mutable_region()->set_y(99);
  options.mutable_region()->set_width(200);
  options.mutable_region()->set_height(200);
  expectSpokes(scan(Picture(640, 480, kNight).starburst(burst).frame().view(), options), burst);
}

TEST(Spokes, ThickOrShortRaysFailTheStarburstGate) {
  EXPECT_LT(scoreOf(Picture(512, 512, kNight).starburst({256, 256, 12, 240, 8})), kMostForFills);
  EXPECT_LT(scoreOf(Picture(512, 512, kNight).starburst({259, 259, 8, 9, 1})), kMostForFills);
}

TEST(Spokes, FilledShapesScoreNothingUntilSpokesAreAdded) {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    const int side = 128 << seed % 3;
    const uint32_t ground = std::array{kNight, kPaper, 0U, 0x808080ffU}[seed % 4];
    Picture picture(side, side, ground, seed);
    const v1::ScanReport before = scanOf(picture.filledShapes(static_cast<int>(3 + seed % 5), seed % 7 < 4));
    EXPECT_LE(before.spoke_score(), kMostForFills) << seed;
    EXPECT_FALSE(before.has_spoke_origin()) << seed;

    picture.starburst({0.5 * side, 0.4 * side, 12, 1e4, 1, 1.0 * seed, 360, Edges::Soft, 0x38bdf8ff});
    const v1::ScanReport after = scanOf(picture);
    EXPECT_GE(after.spoke_score() - before.spoke_score(), kLeastRiseFromSpokes) << seed;
    EXPECT_NEAR(after.spoke_origin().y(), 0.4 * side, 3) << seed;
  }
}

TEST(Spokes, MoreShapesFailTheRiseGate) {
  Picture picture(512, 512, kNight);
  const double before = scoreOf(picture.filledShapes(4));
  EXPECT_LT(scoreOf(picture.filledShapes(12)) - before, kLeastRiseFromSpokes);
}

TEST(Spokes, GapsBetweenBarsAreNotLinesButOutlinesAre) {
  Picture bars(400, 300, kNight), outlines(400, 300, kNight);
  for (int bar = 0; bar < 12; ++bar) {
    bars.rectangle(20 + 30 * bar, 40 + 9 * bar, 29 - bar % 3, 240 - 9 * bar, 0x38bdf8ff);
    outlines.line(20 + 30 * bar, 40 + 9 * bar, 20 + 30 * bar, 280, 1, 0x38bdf8ff);
  }
  EXPECT_LE(scoreOf(bars), kMostForFills);
  EXPECT_GT(scoreOf(outlines), kMostForFills);
}

TEST(Spokes, GradientsScoreNothing) {
  for (uint32_t seed = 0; seed < 40; ++seed) {
    Picture picture(128 << seed % 3, 128 << seed % 3, kNight, seed);
    EXPECT_LE(scoreOf(picture.gradient(static_cast<int>(2 + seed % 5), seed % 2 == 1)), kMostForFills)
        << seed;
    EXPECT_LE(scoreOf(picture.noise(1, true)), kMostForFills) << "dithered " << seed;
  }
  EXPECT_GT(scoreOf(Picture(256, 256, kNight).gradient(2, false).starburst({99, 99, 12})), kMostForFills);
}

TEST(Spokes, TextScoresLittle) {
  for (const char* family : {"DejaVu Sans", "DejaVu Serif", "DejaVu Sans Mono"}) {
    for (const double size : {7, 9, 11, 12, 14, 16, 20, 28, 40, 48, 72}) {
      const bool dark = static_cast<int>(size) % 3 == 0;
      const v1::ScanReport report =
          scanOf(Picture(480, 360, dark ? kNight : kPaper).text(family, size, dark ? kPaper : kNight));
      EXPECT_GT(report.coverage(), 0.05) << "no text was drawn";
      EXPECT_LE(report.spoke_score(), kMostForTextAndNoise) << family << " " << size;
      EXPECT_FALSE(report.has_spoke_origin()) << family << " " << size;
    }
  }
  Picture smeared(480, 360, kPaper);
  smeared.text("DejaVu Sans", 48, kNight).starburst({200, 150, 48, 1e4, 2, 0, 360, Edges::Smooth, kNight});
  EXPECT_GT(scoreOf(smeared), kMostForTextAndNoise);
}

TEST(Spokes, ScreenshotsOfPagesScoreLittle) {
  KARAT_SKIP_WITHOUT_DATA();
  for (const char* name : {"full-chromium-linux", "header-chromium-darwin", "feature-1-chromium-linux"}) {
    const v1::ScanReport report =
        scanOf(Picture(dataFolder() / fmt::format("compare/odiff/test-page-{}.png", name)));
    EXPECT_GT(report.painted_px(), 1000U) << name;
    EXPECT_LE(report.spoke_score(), kMostForTextAndNoise) << name;
    EXPECT_FALSE(report.has_spoke_origin()) << name;
  }
}

TEST(Spokes, NoiseScoresLittle) {
  for (const int amplitude : {6, 30, 127, 5000}) {
    for (int grain = 1; grain <= 3; ++grain) {
      for (const bool grey : {true, false}) {
        EXPECT_LE(scoreOf(Picture(256, 256, 0x808080ff).noise(amplitude, grey, grain)), kMostForTextAndNoise);
      }
    }
  }
  EXPECT_GT(scoreOf(Picture(256, 256, 0x404040ff).noise(6, true).starburst({99, 99})), kMostForTextAndNoise);
}

TEST(Spokes, GridsAndTanglesHaveRunsButNoOrigin) {
  Picture grid(640, 480, kPaper);
  for (int rule = 0; rule < 16; ++rule) {
    const double at = 20.5 + 40 * rule;
    grid.line(at, 0, at, 480, 1, kNight).line(0, at, 640, at, 1, kNight);
  }
  EXPECT_GT(scoreOf(grid), kMostForTextAndNoise);
  EXPECT_FALSE(scanOf(grid).has_spoke_origin());
  EXPECT_NEAR(scanOf(grid.starburst({411, 97, 24, 1e4, 1, 4, 360, Edges::Smooth, kNight})).spoke_origin().x(),
              411, 2);

  for (uint32_t seed = 0; seed < 40; ++seed) {
    EXPECT_FALSE(
        scanOf(Picture(256, 256, kNight, seed).tangle(static_cast<int>(6 + 5 * seed))).has_spoke_origin())
        << seed;
  }
}

}  // namespace
}  // namespace karat::test
