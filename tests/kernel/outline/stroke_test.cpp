// Strokes: known areas, the distance that defines a round pen, and dashes.
#include "tests/kernel/outline/coverage.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

using Cap = StrokeStyle::Cap;
using Join = StrokeStyle::Join;

double strokeArea(std::string_view data, const StrokeStyle& style, const Drawing& drawing = {}) {
  return stroked(outlineOf(data), style, drawing).area();
}

StrokeStyle dashed(const std::vector<double>& dashes, double offset = 0, Cap cap = Cap::Butt) {
  return {.width = 4, .cap = cap, .dashes = dashes, .dashOffset = offset};
}

TEST(Stroke, CapsAddTheirAreas) {
  EXPECT_NEAR(strokeArea("M20 20l60 80", {10, Cap::Butt}), 1000, 0.2);
  EXPECT_NEAR(strokeArea("M20 20l60 80", {10, Cap::Square}), 1100, 0.2);
  EXPECT_NEAR(strokeArea("M20 20l60 80", {10, Cap::Round}), 1000 + 25 * kPi, 0.2);
  EXPECT_EQ(strokeArea("M20 20l60 80", {0, Cap::Round}), 0);
}

TEST(Stroke, JoinsAddTheirAreas) {
  const std::string_view corner = "M20.3 20.6h60v60";
  EXPECT_NEAR(strokeArea(corner, {.width = 10, .join = Join::Miter}), 1200, 0.3);
  EXPECT_NEAR(strokeArea(corner, {.width = 10, .join = Join::Bevel}), 1187.5, 0.3);
  EXPECT_NEAR(strokeArea(corner, {.width = 10, .join = Join::Round}), 1175 + 25 * kPi / 4, 0.3);
  EXPECT_NEAR(strokeArea(corner, {.width = 10, .miterLimit = 1.42}), 1200, 0.3);
  EXPECT_NEAR(strokeArea(corner, {.width = 10, .miterLimit = 1.41}), 1187.5, 0.3);
  EXPECT_EQ(strokeArea("M20 20h60v60h-60z", {10}), 2400);
  EXPECT_EQ(strokeArea("M20 20h60v60h-60v-60", {10}), 2375);
}

TEST(Stroke, ASubpathOfNoLengthShowsItsCaps) {
  for (const std::string_view data : {"M50 50z", "M50 50l0 0", "M50 50c0 0 0 0 0 0"}) {
    EXPECT_EQ(strokeArea(data, {10, Cap::Butt}), 0);
    EXPECT_EQ(strokeArea(data, {10, Cap::Square}), 100);
    EXPECT_NEAR(strokeArea(data, {10, Cap::Round}), 25 * kPi, 0.1);
  }
  EXPECT_EQ(strokeArea("M50 50", {10, Cap::Round}), 0);
}

TEST(Stroke, ARoundPenCoversWhatIsWithinItsRadius) {
  Dice dice(1);
  for (int i = 0; i < 250; ++i) {
    const double spread = dice.pick({2, 10, 40});
    const Outline outline = randomOutline(dice, 32 - spread, 32 + spread);
    const double width = dice.pick({1, 4, 12, 40});
    Drawing drawing{.clip = {0, 0, 64, 64}};
    if (i % 3 == 0) drawing.transform = {{dice.between(1, 2), 0.3}, {dice.between(-1, 1), -0.8}, {-16, 48}};
    const Coverage coverage = stroked(outline, {width, Cap::Round, Join::Round}, drawing);
    ASSERT_EQ(pixelsAtOddsWithDistance(coverage, outline, width / 2, drawing.transform), 0) << i;
  }
}

TEST(Stroke, CuspsAndTightLoopsLeaveNoHoles) {
  for (const std::string_view data : {"M30 90C100 30 30 30 100 90", "M30 90C100.1 30 29.9 30 100 90",
                                      "M30 64C140 64 0 64 90 64", "M40 64Q120 64 40 64", "M60 60l6 0l-3 5z",
                                      "M62 64a2 2 0 1 0 4 0a2 2 0 1 0 -4 0z", "M40 60h50v3h-50z"}) {
    const Outline outline = outlineOf(data);
    for (const double width : {4, 20, 50}) {
      const Coverage coverage = stroked(outline, {width, Cap::Round, Join::Round});
      EXPECT_EQ(pixelsAtOddsWithDistance(coverage, outline, width / 2), 0) << data << " " << width;
      EXPECT_GT(pixelsAtOddsWithDistance(coverage, outline, width / 2 + 2), 0) << "the check can fail";
    }
  }
}

TEST(Stroke, PiecesMeetWithoutSpecks) {
  const auto circle = [](double radius, int corners, double sense) {
    std::vector<Point> points;
    for (int i = 0; i <= corners; ++i) {
      const double angle = sense * 2 * kPi * i / corners;
      points.push_back(Point{64, 64} + Point{std::cos(angle), std::sin(angle)} * radius);
    }
    return points;
  };
  for (const double width : {0.5, 1.0, 3.0}) {
    // A mitred polygon's stroke lies between two other polygons.
    const double offset = width / 2 / std::cos(kPi / 24);
    std::vector<Point> ring = circle(40 + offset, 24, 1);
    std::ranges::copy(circle(40 - offset, 24, -1), std::back_inserter(ring));
    const Coverage polygon = stroked(polygonOf(circle(40, 24, 1)), {width});
    EXPECT_LE(polygon.largestDifference(exactCoverage(ring, polygon.rect)), 1) << width;

    ring = circle(40 + width / 2, 720, 1);
    std::ranges::copy(circle(40 - width / 2, 720, -1), std::back_inserter(ring));
    Outline round;
    round.addEllipse({64, 64}, {40, 40});
    const Coverage smooth = stroked(round, {width});
    EXPECT_LE(smooth.largestDifference(exactCoverage(ring, smooth.rect)), 16) << width;
    EXPECT_NEAR(smooth.area(), 80 * kPi * width, 0.5 * width);
  }
}

TEST(Stroke, ThePenIsTransformedWithThePath) {
  const Drawing squashed{.transform = Affine::scaling(4, 0.5)};
  EXPECT_EQ(strokeArea("M5 40h20", {8}, squashed), 80 * 4);
  EXPECT_EQ(strokeArea("M10 40v100", {8}, squashed), 32 * 50);
  EXPECT_EQ(strokeArea("M10 40v100", {8}, {.transform = Affine::scaling(1, 0)}), 0);
}

TEST(Stroke, VastStrokesAreRightWhereTheyCrossTheCanvas) {
  EXPECT_EQ(strokeArea("M-1e100 50H1e100", {4}), 4 * 128);
  EXPECT_NEAR(strokeArea("M-1e100 -1e100L1e100 1e100", {2}), strokeArea("M-9 -9L140 140", {2}), 0.3);
  EXPECT_NEAR(strokeArea("M-1e9 1000000050a1e9 1e9 0 0 1 2e9 0", {4}), 4 * 128, 1);
  EXPECT_NEAR(strokeArea("M64 1000064h0", {2e6, Cap::Round}), 64 * 128, 8);
  EXPECT_EQ(strokeArea("M0 0C1e9 0 0 1e9 50 50", {1e10, Cap::Round}), 128 * 128);
  EXPECT_GT(
      strokeArea("M-900 50C-500 50 -500 50 -40 60C-500 70 -500 70 -900 70", {.width = 4, .miterLimit = 99}),
      10)
      << "a miter reaches in from a corner that is out of sight";
}

TEST(Dashes, FollowThePatternAndOffset) {
  const auto row = [](const StrokeStyle& style) {
    const Coverage coverage = stroked(outlineOf("M0 10h7h13"), style);
    std::string text;
    for (int x = 0; x < 22; ++x)
      text += coverage.at(x, 10) == 255 ? '#' : coverage.at(x, 10) == 0 ? '.' : '?';
    return text;
  };
  EXPECT_EQ(row(dashed({4, 2})), "####..####..####..##..");
  EXPECT_EQ(row(dashed({4, 2}, 3)), "#..####..####..####...");
  EXPECT_EQ(row(dashed({4, 2}, -1)), ".####..####..####..#..");
  EXPECT_EQ(row(dashed({4, 2}, 6e15)), "####..####..####..##..");
  EXPECT_EQ(row(dashed({3, 1, 2})), "###.##...#..###.##....");
  EXPECT_EQ(row(dashed({0, 0})), "####################..");
  EXPECT_EQ(row(dashed({0, 8}, 0, Cap::Square)), "##....####....####....");
  EXPECT_EQ(row(dashed({2, 8}, 2, Cap::Square)), "......######....######");
}

TEST(Dashes, JoinAcrossCornersAndTheStartOfAClosedPath) {
  const std::string_view square = "M20 20h40v40h-40z";
  EXPECT_EQ(strokeArea(square, dashed({20, 20}, 10)), 4 * 80);
  EXPECT_EQ(stroked(outlineOf(square), dashed({20, 20}, 10)).at(18, 18), 255);
  EXPECT_EQ(strokeArea(square, dashed({20, 20}, 0, Cap::Square)), 4 * 96);
  EXPECT_EQ(stroked(outlineOf(square), dashed({20, 20}, 20)).at(61, 18), 0) << "it ends at the corner";
  EXPECT_EQ(strokeArea(square, dashed({500, 1})), 160 * 4);
}

TEST(Dashes, MeasureCurvesByTheirTrueLength) {
  const Outline circle = outlineOf("M114 64A50 50 0 1 1 14 64A50 50 0 1 1 114 64z");
  const Coverage eighths = stroked(circle, dashed({100 * kPi / 8}));
  EXPECT_NEAR(eighths.area(), 200 * kPi, 1);
  EXPECT_GE(eighths.at(63, 114), 250);
  EXPECT_LE(eighths.at(64, 114), 5);

  // Three quarters of a vast circle go by unseen, and a dash still starts at its top.
  const Coverage vast =
      stroked(outlineOf("M1000064 1000064A1e6 1e6 0 1 1 64 64h64"), dashed({1e6 * kPi / 2e5}));
  EXPECT_GE(vast.at(64, 64), 245);
  EXPECT_LE(vast.at(63, 64), 10);
}

TEST(Dashes, OnlyThoseInViewCountTowardTheLimit) {
  EXPECT_EQ(strokeArea("M-1e12 50H1e12", dashed({1, 1})), 64 * 4);
  EXPECT_NEAR(strokeArea("M-1e100 50H1e100", dashed({1, 1})), 64 * 4, 1);
  for (const double tiny : {1e-5, 1e-300}) {
    EXPECT_THAT([&] { strokeArea("M-1e12 50H1e12", dashed({tiny})); },
                FailsWith(ErrorCode::OverLimit, "dashes: make more than the limit of 1000000"));
  }
}

TEST(Stroke, AClipChangesNothingInsideIt) {
  Dice dice(2);
  for (int i = 0; i < 400; ++i) {
    const Outline outline = randomOutline(dice, -200, 450);
    const std::vector<double> dashes{dice.pick({0.0, 8.0, 31.7}), dice.pick({8.0, 12.3})};
    StrokeStyle style{dice.pick({1.0, 6.0, 30.0}), dice.pick({Cap::Butt, Cap::Round, Cap::Square}),
                      dice.pick({Join::Miter, Join::Round, Join::Bevel}), dice.pick({4.0, 50.0})};
    if (i % 2 == 0) style.dashes = dashes;
    const Coverage whole = stroked(outline, style, {.clip = {0, 0, 256, 256}});
    const auto x = static_cast<int>(dice.below(180));
    const auto y = static_cast<int>(dice.below(180));
    ASSERT_EQ(whole.largestDifference(stroked(outline, style, {.clip = {x, y, x + 70, y + 70}})), 0) << i;
  }
}

}  // namespace
}  // namespace karat::test
