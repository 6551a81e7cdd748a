// The default comparison: what must match, what must not, and the diff picture.
#include <cmath>
#include <limits>

#include "kernel/base/parallel.h"
#include "kernel/base/simd.h"
#include "tests/oracle/compare/comparing.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

constexpr uint32_t kWhite = 0xffffffff;

std::string tagged(const Frame& frame, const std::string& type, const std::string& data) {
  PngRecipe recipe = recipeFor(frame);
  recipe.chunks = {{type, data}};
  return makePng(recipe);
}

std::string deepPng(uint16_t red, uint16_t green, uint16_t blue, uint16_t alpha) {
  return makePng({1, 1, bigEndian(uint32_t{red} << 16 | green) + bigEndian(uint32_t{blue} << 16 | alpha),
                  PngColourType::Rgba, 16});
}

TEST(Exact, TheSamePixelsMatchHoweverTheyAreStored) {
  Frame frame = solidFrame(9, 2, 0x102030ff);
  paint(frame, 0, 1, 9, 1, 0x405060ff);
  const std::string palette = makePng({9,
                                       2,
                                       std::string(9, 0) + std::string(9, 1),
                                       PngColourType::Palette,
                                       8,
                                       {{"PLTE", "\x10\x20\x30\x40\x50\x60"}}});
  for (const std::string& file :
       {palette, makePng(recipeFor(frame, PngColourType::Rgb)), makePng(recipeFor(frame)),
        makeInterlacedPng(frame), tagged(frame, "iCCP", iccChunk(false, "any"))}) {
    EXPECT_THAT(compared(frame, file), Passes());
    EXPECT_THAT(compared(file, palette), Passes());
  }
  EXPECT_THAT(compared(solidFrame(1, 1, 0x12345678), deepPng(0x1212, 0x3434, 0x5656, 0x7878)), Passes());
}

TEST(Exact, ColourUnderFullTransparencyDoesNotCount) {
  EXPECT_THAT(compared(solidFrame(70, 2, 0xff000000), solidFrame(70, 2, 0x00ff0000)), Passes());
  EXPECT_THAT(compared(deepPng(1, 2, 3, 0), deepPng(4, 5, 6, 0)), Passes());
  EXPECT_THAT(compared(solidFrame(70, 2, 0xff000001), solidFrame(70, 2, 0x00ff0001)),
              FailsSaying("140 pixels"));
}

TEST(Exact, FaultsThatLooserToolsPassFailWithTheirReason) {
  EXPECT_THAT(compared(solidFrame(64, 64, 0x808080ff), solidFrame(64, 64, 0x818181ff)),
              FailsSaying("4096 pixels differ (100%) by up to 1 of 255 levels (all brighter)"));
  const Frame white = solidFrame(64, 64, kWhite);
  Frame changed = solidFrame(64, 64, kWhite);
  paint(changed, 63, 63, 1, 1, 0xfffffeff);
  EXPECT_THAT(compared(white, changed), FailsSaying("(all darker), within 1x1 at (63, 63)"));
  Frame ruled = solidFrame(64, 64, kWhite);
  paint(ruled, 2, 30, 60, 1, 0xe8e8e8ff);
  EXPECT_THAT(compared(ruled, white), FailsSaying("23 of 255 levels (all brighter), within 60x1 at (2, 30)"));
  EXPECT_THAT(compared(white, solidFrame(64, 64, 0xffffff00)), FailsSaying("alpha changed in 4096"));
  EXPECT_THAT(compared(deepPng(30'000, 0, 0, 65'535), deepPng(30'100, 0, 0, 65'535)),
              FailsSaying("100 of 65535 levels"));
  EXPECT_THAT(compared(white, tagged(white, "gAMA", bigEndian(100'000))),
              FailsSaying("the colour profiles conflict: expected sRGB, got gamma 1"));
  EXPECT_THAT(compared(tagged(white, "iCCP", iccChunk(true, "P3")), white, "max_percent: 100"),
              FailsSaying("expected the ICC profile \"P3\", got sRGB"));
  EXPECT_THAT(compared(solidFrame(8, 8, 0), solidFrame(8, 9, 0), "max_pixels: 1000"),
              FailsSaying("the sizes differ: expected 8x8, got 8x9"));
}

TEST(Exact, FilesOfTheModuleCompareAtFullDepth) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const auto red = [](float value, float alpha = 1) { return makeExr({value, 0, 0, alpha}); };
  EXPECT_THAT(compared(red(kInfinity), red(kInfinity)), Passes());
  EXPECT_THAT(compared(red(0.0F), red(-0.0F)), Passes());
  EXPECT_THAT(compared(red(0.5F), red(std::nextafter(0.5F, 1.0F))), FailsSaying("by up to 5.96e-08"));
  EXPECT_THAT(compared(red(0.5F, 0), red(0.25F, 0)), FailsSaying("1 pixel differs"));
  EXPECT_THAT(compared(red(0.5F), red(0.503F), "max_levels: 1"), Passes());
  EXPECT_THAT(compared(red(0.5F), red(0.505F), "max_levels: 1"), FailsSaying("1 pixel differs"));
  for (const char* options : {"max_levels: 255", "metric: YIQ", "metric: FLIP threshold: 1"}) {
    EXPECT_THAT(compared(red(kNan), red(kNan), options), FailsSaying("NaN"));
    EXPECT_THAT(compared(red(2), red(50), options), FailsSaying("1 pixel differs"));
  }

  constexpr uint16_t kOrientation = 274;
  EXPECT_THAT(compared(makeTiff(1, 1, 3, "abcdef"), deepPng(0x6261, 0x6463, 0x6665, 0xffff)), Passes());
  EXPECT_THAT(compared(makeTiff(2, 1, 3, "abcdef"), makeTiff(2, 1, 3, "abcdef", {{kOrientation, 2}})),
              FailsSaying("got orientation 2"));
}

TEST(Exact, StatisticsEqualAPlainSumOnEveryInstructionSet) {
  const Frame a = patchworkFrame(333, 700, 1, false);
  const Frame b = patchworkFrame(333, 700, 2, false);
  uint32_t differing = 0;
  double largest = 0, sum = 0, squares = 0;
  for (size_t at = 0; at < a.pixels.size(); at += 4) {
    if (a.pixels[at + 3] == 0 && b.pixels[at + 3] == 0) continue;
    const double before = sum;
    for (size_t i = at; i < at + 4; ++i) {
      const double delta = std::abs(a.pixels[i] - b.pixels[i]);
      largest = std::max(largest, delta);
      sum += delta;
      squares += delta * delta;
    }
    differing += sum != before;
  }
  for (const std::string& set : availableInstructionSets()) {
    capInstructionSet(set);
    const v1::CompareReport report = compared(a, b);
    EXPECT_EQ(report.differing_pixels(), differing);
    EXPECT_EQ(report.max_channel_delta(), largest);
    EXPECT_DOUBLE_EQ(report.mean_channel_delta(), sum / a.pixels.size());
    EXPECT_NEAR(report.psnr(), 10 * std::log10(255.0 * 255 * a.pixels.size() / squares), 1e-9);
  }
  capInstructionSet("");
  EXPECT_FALSE(compared(a, a).has_psnr());
}

TEST(Exact, ADamagedPictureIsAnErrorEvenBesideItself) {
  const PngRecipe recipe = recipeFor(patchworkFrame(400, 400, 3, true));
  std::string stream = zlibCompressed(filteredRows(recipe));
  stream.back() ^= 1;
  const std::string damaged = pngAround(recipe, stream);
  EXPECT_THAT([&] { compared(damaged, damaged); }, FailsWith(ErrorCode::BadInput, "the file: damaged PNG"));
  EXPECT_THAT([&] { compared(solidFrame(1, 1, 0), damaged); }, FailsWith(ErrorCode::BadInput, "damaged PNG"));
}

TEST(Exact, ACancelledComparisonStops) {
  const Frame frame = solidFrame(4, 4, 0);
  const Cancellation late{.deadline = Cancellation::Clock::now()};
  EXPECT_THAT([&] { compareImages(sourceOf(frame), sourceOf(frame), {}, DiffPicture::None, late); },
              FailsWith(ErrorCode::DeadlineExceeded, "deadline"));
}

TEST(Diff, EachKindOfPixelHasItsColourAndUnequalSizesGetOne) {
  Frame expected = solidFrame(5, 2, kWhite);
  paint(expected, 0, 1, 1, 1, 0x000000ff);
  Frame actual = solidFrame(4, 3, kWhite);
  paint(actual, 0, 1, 1, 1, 0x000000ff);
  paint(actual, 1, 0, 1, 1, 0x000000ff);
  paint(actual, 2, 0, 1, 1, 0xfefefeff);
  const Comparison comparison =
      compareImages(sourceOf(expected), sourceOf(actual),
                    optionsFrom("max_levels: 1 ignore {x: 3 width: 1 height: 1}"), DiffPicture::Png);
  Frame wanted = solidFrame(5, 3, kWhite);
  paint(wanted, 0, 1, 1, 1, 0xb4b4b4ff);
  paint(wanted, 1, 0, 1, 1, 0xff0000ff);
  paint(wanted, 2, 0, 1, 1, 0xffb400ff);
  paint(wanted, 3, 0, 1, 1, 0xcfe3ffff);
  paint(wanted, 4, 0, 1, 2, 0xff00ffff);
  paint(wanted, 0, 2, 4, 1, 0xff00ffff);
  EXPECT_EQ(decodeWithLibspng(comparison.diffPng), bytesOf(wanted));
  EXPECT_EQ(comparison.report.differing_pixels(), 1U + 2 + 4);
}

TEST(Diff, NothingDependsOnTheNumberOfThreads) {
  const std::string a = makePng(recipeFor(patchworkFrame(1100, 330, 4, true)));
  const std::string b = makePng(recipeFor(patchworkFrame(1100, 330, 5, true)));
  for (const char* options : {"max_window_pixels: 3", "metric: YIQ ignore_aa: true", "metric: SSIM"}) {
    std::string first;
    for (const int threads : {1, 2, 7}) {
      Workers(threads).run([&] {
        const Comparison result =
            compareImages(sourceOf(a), sourceOf(b), optionsFrom(options), DiffPicture::Png);
        const std::string all = result.report.SerializeAsString() + result.diffPng;
        if (threads == 1) first = all;
        EXPECT_TRUE(all == first) << options << " on " << threads;
      });
    }
  }
}

}  // namespace
}  // namespace karat::test
