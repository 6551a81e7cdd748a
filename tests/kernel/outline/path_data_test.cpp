// SVG path data: the grammar, arcs, errors, and survival of mangled text.
#include <cstdlib>

#include "tests/kernel/outline/coverage.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

std::string spelledOut(std::string_view data) {
  const Outline outline = outlineOf(data);
  std::string text;
  for (const Outline::Verb verb : outline.verbs()) text += "MLQCZ"[static_cast<int>(verb)];
  const auto rounded = [](double value) { return std::round(value * 1e6) / 1e6 + 0.0; };
  for (const Point point : outline.points())
    text += fmt::format(" {},{}", rounded(point.x), rounded(point.y));
  return text;
}

TEST(PathData, ReadsEveryCommand) {
  EXPECT_EQ(spelledOut("M1 2 3 4H5V6Z"), "MLLLZ 1,2 3,4 5,4 5,6");
  EXPECT_EQ(spelledOut("m1 2 3 4h5 1v6zl1 1"), "MLLLLZML 1,2 4,6 9,6 10,6 10,12 1,2 2,3");
  EXPECT_EQ(spelledOut("M5 5l1 1zm1 1 1 1"), "MLZML 5,5 6,6 6,6 7,7");
  EXPECT_EQ(spelledOut("M1 1c1 0 2 1 2 2s1 1 2 0"), "MCC 1,1 2,1 3,2 3,3 3,4 4,4 5,3");
  EXPECT_EQ(spelledOut("M0 0Q1 1 2 0T4 0t2 0"), "MQQQ 0,0 1,1 2,0 3,-1 4,0 5,1 6,0");
  EXPECT_EQ(spelledOut("M0 0Q1 1 2 0S3 3 4 4T5 5"), "MQCQ 0,0 1,1 2,0 2,0 3,3 4,4 4,4 5,5");
  EXPECT_EQ(spelledOut(" \n"), "");
}

TEST(PathData, ReadsNumbersAsMinifiersWriteThem) {
  EXPECT_EQ(spelledOut("M.5.5-1-2+3e1,4E-1 5. 1e-999"), "MLLL 0.5,0.5 -1,-2 30,0.4 5,0");
  EXPECT_EQ(spelledOut("M0 0a5 5 0 015 5"), spelledOut("M0,0 a 5,5 0 0,1 5,5"));
  EXPECT_EQ(spelledOut("\xef\xbb\xbf M 1 , 2,\r\n\tL 3 4\r\n"), "ML 1,2 3,4");
}

TEST(PathData, ReadsNumbersOfEveryLengthExactly) {
  Dice dice(2);
  const auto digits = [&](uint32_t count) {
    std::string text;
    while (text.size() < count) text += static_cast<char>('0' + dice.below(10));
    return text;
  };
  for (int round = 0; round < 5000; ++round) {
    const std::string number =
        dice.pick({"", "-", "+"}) + digits(dice.below(11)) + "." + digits(1 + dice.below(11));
    const std::string data = "M" + number + dice.pick({" 0", ",0", "-1 2 3 4 5", ".5L1 2 3 4", "\n12345678"});
    ASSERT_EQ(outlineOf(data).points()[0].x, std::strtod(number.c_str(), nullptr)) << data;
  }
}

TEST(PathData, ArcsTakeTheSideThatTheFlagsName) {
  EXPECT_EQ(spelledOut("M0 0A5 5 0 0 1 5 5"), "MQ 0,0 5,0 5,5");
  EXPECT_EQ(spelledOut("M0 0A5 5 0 0 0 5 5"), "MQ 0,0 0,5 5,5");
  EXPECT_EQ(spelledOut("M0 0A5 5 0 1 1 5 5"), "MQQQ 0,0 0,-5 5,-5 10,-5 10,0 10,5 5,5");
  EXPECT_EQ(spelledOut("M0 0A5 5 0 1 0 5 5"), "MQQQ 0,0 -5,0 -5,5 -5,10 0,10 5,10 5,5");
  EXPECT_EQ(spelledOut("M0 0A8 2 90 0 1 2 8"), "MQ 0,0 2,0 2,8");
}

TEST(PathData, ArcsAreCorrectedAsInSvg) {
  EXPECT_EQ(spelledOut("M0 0A-1 2 0 0 1 10 0"), "MQQ 0,0 0,-10 5,-10 10,-10 10,0");
  EXPECT_EQ(spelledOut("M0 0A0 2 0 0 1 10 0"), "ML 0,0 10,0");
  EXPECT_EQ(spelledOut("M3 3A2 2 0 1 1 3 3"), "M 3,3");
}

TEST(PathData, ErrorsGiveTheOffset) {
  for (const auto& [data, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"L1 2", "offset 0: expected M or m"},
           {"M1 2L3", "offset 6: expected a number, found the end"},
           {"M1 2 X3 4", "offset 5: expected a command"},
           {"M1,,2", "offset 3: expected a number, found ','"},
           {"M1 2,", "offset 5: expected a number"},
           {"M1 2Z3", "offset 5: expected a command"},
           {"M1 2L NaN 3", "offset 6: expected a number, found 'N'"},
           {"M1 2e", "offset 4: expected a command"},
           {"M1 2\x1b", "offset 4: expected a command (one of M Z L H V C S Q T A), found the byte 0x1b"},
           {"M0 0A1 1 0 2 0 5 5", "offset 11: expected an arc's flag"}}) {
    EXPECT_THAT([text = data] { outlineOf(text); }, FailsWith(ErrorCode::BadInput, message));
  }
  for (const char* data : {"M0 0 1 1e101", "M0 0 1 1e999", "M0 0 1 1e99999"}) {
    EXPECT_THAT([&] { outlineOf(data); }, FailsWith(ErrorCode::OverLimit, "offset 7"));
  }
  EXPECT_THAT([] { outlineOf("M1e100 0h1e100"); }, FailsWith(ErrorCode::OverLimit, "offset 9"));
}

// KARAT_FUZZ_ROUNDS makes it run longer.
TEST(PathData, MangledTextIsRefusedOrDrawn) {
  const char* const asked = std::getenv("KARAT_FUZZ_ROUNDS");
  const int rounds = asked != nullptr ? std::stoi(asked) : 1000;
  Dice dice(1);
  int drawn = 0;
  for (int round = 0; round < rounds; ++round) {
    std::string data = "M10 20l5-3.5H40v9C1 2 30 4 5 60s7 8 9 10Q3 4 25 26t8 9a12 7 30 1 0 20 5zm3 3 9 9";
    for (uint32_t edit = dice.below(4); edit < 4; ++edit) {
      data.replace(dice.below(static_cast<uint32_t>(data.size())), dice.below(2),
                   dice.pick({"", " ", ",", ".", "-", "0", "99", "e9", "e17", "e97", "e-9", "e-160", "e-320",
                              "z", "A", "T", "\xff"}));
    }
    const std::vector<double> dashes{dice.pick({0.0, 3.0, 1e90}), dice.pick({0.0, 2.0})};
    const StrokeStyle style{dice.pick({1e-200, 1.0, 30.0, 1e4}), StrokeStyle::Cap::Round,
                            StrokeStyle::Join::Miter, 1e100, dashes};
    const Drawing drawing{.clip = {0, 0, 40, 40},
                          .transform = Affine::scaling(dice.pick({1.0, 1.0, -2.0, 1e30, 1e-30}), 1),
                          .hard = dice.oneIn(4)};
    try {
      const Outline outline = outlineOf(data);
      ASSERT_LE(std::ranges::max(filled(outline, drawing).levels), 255) << data;
      ASSERT_LE(std::ranges::max(stroked(outline, style, {drawing.clip}).levels), 255) << data;
      ++drawn;
    } catch (const Error& error) {
      ASSERT_THAT(error.what(), testing::AnyOf(testing::HasSubstr("at offset"), testing::HasSubstr("limit")))
          << data;
    }
  }
  EXPECT_GT(drawn, rounds / 10);
  EXPECT_LT(drawn, rounds);
}

}  // namespace
}  // namespace karat::test
