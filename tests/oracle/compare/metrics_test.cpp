// YIQ, FLIP and SSIM, against published tools' figures and plain formulas.
#include <cmath>

#include "kernel/base/simd.h"
#include "tests/oracle/compare/comparing.h"
#include "tests/support/files.h"

namespace karat::test {
namespace {

TEST(Metrics, SamplePairsGiveThePublishedToolsFigures) {
  KARAT_SKIP_WITHOUT_DATA();
  const auto table = readTable("compare/pairs.tsv");
  ASSERT_GT(table.size(), 10U);
  for (const auto& row : table) {
    SCOPED_TRACE(row.at("a") + " and " + row.at("b"));
    const auto under = [&](const std::string& options) {
      return compareImages(ImageSource::file(dataFolder() / "compare" / row.at("a")),
                           ImageSource::file(dataFolder() / "compare" / row.at("b")), optionsFrom(options))
          .report;
    };
    const v1::CompareReport exact = under("");
    if (row.at("differing") == "size") {
      EXPECT_THAT(exact, FailsSaying("the sizes differ"));
      continue;
    }
    EXPECT_THAT(summarise(exact), testing::Not(testing::HasSubstr("profile")));
    EXPECT_EQ(exact.pass(), row.at("differing") == "0");
    EXPECT_EQ(exact.differing_pixels(), std::stoul(row.at("differing")));
    EXPECT_EQ(exact.max_channel_delta(), std::stod(row.at("max_channel_delta")));
    for (const std::string threshold : {"0.05", "0.1", "0.2"}) {
      const std::string options = "metric: YIQ threshold: " + threshold;
      EXPECT_EQ(under(options).differing_pixels(), std::stoul(row.at("yiq" + threshold)));
      EXPECT_EQ(under(options + " ignore_aa: true").differing_pixels(),
                std::stoul(row.at("yiq" + threshold + "_ignore_aa")));
    }
    if (row.at("flip_mean") != "-") {
      EXPECT_NEAR(under("metric: FLIP").score(), std::stod(row.at("flip_mean")), 0.00002);
    }
  }
}

TEST(Metrics, YiqsThresholdIsAShareOfTheLargestDistance) {
  // Grey moves only Y, so the edge is at 0.1 * sqrt(35215 / 0.5053) = 26.4 levels.
  EXPECT_THAT(compared(solidFrame(4, 4, 0x000000ff), solidFrame(4, 4, 0x1a1a1aff), "metric: YIQ"), Passes());
  EXPECT_THAT(compared(solidFrame(4, 4, 0x000000ff), solidFrame(4, 4, 0x1b1b1bff), "metric: YIQ"),
              FailsSaying("16 pixels"));
}

TEST(Metrics, AnEdgesShadeIsAntiAliasingButARemovedRuleIsNot) {
  const auto edge = [](uint32_t shade) {
    Frame frame = solidFrame(20, 20, 0xffffffff);
    paint(frame, 0, 0, 10, 20, 0x000000ff);
    paint(frame, 10, 1, 1, 18, shade);
    return frame;
  };
  EXPECT_THAT(compared(edge(0x404040ff), edge(0xa0a0a0ff), "metric: YIQ"), FailsSaying("18 pixels"));
  const v1::CompareReport excused =
      compared(edge(0x404040ff), edge(0xa0a0a0ff), "metric: YIQ ignore_aa: true");
  EXPECT_THAT(excused, Passes());
  EXPECT_EQ(excused.anti_aliased_pixels(), 18U);

  Frame ruled = solidFrame(20, 20, 0xffffffff);
  paint(ruled, 0, 9, 20, 1, 0xe8e8e8ff);
  EXPECT_THAT(compared(ruled, solidFrame(20, 20, 0xffffffff), "ignore_aa: true"), FailsSaying("20 pixels"));
}

// The paper's formula at one pixel of one channel, in doubles.
double plainSsimAt(const Frame& a, const Frame& b, int x, int y, int channel) {
  double total = 0, meanA = 0, meanB = 0, squares = 0, product = 0;
  for (int i = 0; i < 121; ++i) {
    const int dx = i % 11 - 5, dy = i / 11 - 5;
    const size_t at =
        4 * (std::clamp<int>(y + dy, 0, a.height - 1) * a.width + std::clamp<int>(x + dx, 0, a.width - 1)) +
        channel;
    const double weight = std::exp(-(dx * dx + dy * dy) / 4.5), p = a.pixels[at], q = b.pixels[at];
    total += weight;
    meanA += weight * p;
    meanB += weight * q;
    squares += weight * (p * p + q * q);
    product += weight * p * q;
  }
  meanA /= total;
  meanB /= total;
  const double means = meanA * meanA + meanB * meanB;
  return (2 * meanA * meanB + 6.5025) * (2 * (product / total - meanA * meanB) + 58.5225) /
         ((means + 6.5025) * (squares / total - means + 58.5225));
}

TEST(Metrics, SsimEqualsThePapersFormula) {
  const Frame a = patchworkFrame(140, 14, 1, true);
  Frame b = patchworkFrame(140, 14, 1, true);
  paint(b, 100, 3, 35, 6, 0x336699ff);
  paint(b, 0, 0, 2, 2, 0xffffffff);
  double sum = 0;
  for (int i = 0; i < 140 * 14 * 3; ++i) sum += plainSsimAt(a, b, i / 3 % 140, i / 3 / 140, i % 3);
  EXPECT_NEAR(compared(a, b, "metric: SSIM").score(), sum / (140 * 14 * 3), 1e-5);
  EXPECT_EQ(compared(a, a, "metric: SSIM").score(), 1);
}

TEST(Metrics, AScoreIsJudgedByItsThresholdAndWithoutOneAnyChangeFails) {
  const Frame a = solidFrame(40, 40, 0x808080ff);
  const Frame b = solidFrame(40, 40, 0x828282ff);
  EXPECT_THAT(compared(a, b, "metric: FLIP"), FailsSaying("1600 pixels differ"));
  EXPECT_THAT(compared(a, b, "metric: FLIP threshold: 0.1"), Passes());
  EXPECT_THAT(compared(a, b, "metric: FLIP threshold: 0.01"), FailsSaying("over the threshold of 0.01"));
  EXPECT_THAT(compared(a, b, "metric: SSIM threshold: 0.99"), Passes());
  EXPECT_THAT(compared(a, b, "metric: SSIM threshold: 0.99999"), FailsSaying("under the threshold"));
  EXPECT_THAT(compared(a, b, "metric: SSIM threshold: 0.99 max_pixels: 5"), FailsSaying("limit of 5 pixels"));
}

TEST(Metrics, TransparencyCannotHideInEitherGround) {
  for (const uint32_t colour : {0xffffffffU, 0x000000ffU}) {
    EXPECT_GT(compared(solidFrame(1, 1, colour), solidFrame(1, 1, 0), "metric: FLIP").score(), 0.9);
    EXPECT_LT(compared(solidFrame(1, 1, colour), solidFrame(1, 1, 0), "metric: SSIM").score(), 0.01);
  }
}

TEST(Metrics, ScoresDoNotDependOnTheInstructionSet) {
  const Frame a = patchworkFrame(150, 40, 1, false);
  const Frame b = patchworkFrame(150, 40, 2, false);
  for (const char* options : {"metric: FLIP", "metric: SSIM"}) {
    const double best = compared(a, b, options).score();
    for (const std::string& set : availableInstructionSets()) {
      capInstructionSet(set);
      EXPECT_EQ(compared(a, b, options).score(), best) << set;
    }
    capInstructionSet("");
  }
}

}  // namespace
}  // namespace karat::test
