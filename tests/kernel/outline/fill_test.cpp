// Fills: exact areas, rules, hard edges, and independence of clip, size and instruction set.
#include "kernel/base/simd.h"
#include "tests/kernel/outline/coverage.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

std::vector<Point> randomStar(Dice& dice, Point centre, double radius) {
  const uint32_t corners = 5 + dice.below(12);
  std::vector<Point> points;
  for (uint32_t i = 0; i < corners; ++i) {
    const double angle = (i + dice.between(0, 0.9)) * 2 * kPi / corners;
    points.push_back(centre + Point{std::cos(angle), std::sin(angle)} * (radius * dice.between(0.3, 1)));
  }
  if (dice.oneIn(2)) std::ranges::reverse(points);
  return points;
}

TEST(Fill, CoversEachPixelByItsExactArea) {
  Dice dice(1);
  for (int i = 0; i < 150; ++i) {
    const std::vector<Point> star = randomStar(dice, {dice.between(-20, 150), dice.between(-20, 150)},
                                               dice.pick({0.7, 5.0, 40.0, 200.0, 1e6}));
    const Drawing drawing{.rule = dice.pick({FillRule::NonZero, FillRule::EvenOdd})};
    ASSERT_LE(filled(polygonOf(star), drawing).largestDifference(exactCoverage(star, drawing.clip)), 1) << i;
  }
}

TEST(Fill, RectanglesAreExactWhicheverWayTheyAreDrawn) {
  Dice dice(2);
  for (int i = 0; i < 100; ++i) {
    const double grid = dice.pick({1e-6, 1.0, 32.0});
    const auto upTo = [&](double most) { return std::round(dice.between(0, most) / grid) * grid; };
    const Point low{upTo(130) - 32, upTo(130) - 32};
    const Point high = low + Point{upTo(dice.pick({1, 60, 900})), upTo(dice.pick({1, 60, 900}))};
    std::vector<Point> corners{low, {high.x, low.y}, high, {low.x, high.y}};
    const Coverage exact = exactCoverage(corners, Drawing().clip);
    const Coverage hard = filled(polygonOf(corners), {.hard = true});
    ASSERT_LE(filled(polygonOf(corners)).largestDifference(exact), 1) << i;
    corners.insert(corners.begin(), 2, low);
    ASSERT_LE(filled(polygonOf(corners)).largestDifference(exact), 1) << i;
    ASSERT_EQ(filled(polygonOf(corners), {.hard = true}).largestDifference(hard), 0) << i;
  }
}

TEST(Fill, CurvedShapesHaveTheirTrueArea) {
  for (const double radius : {1.0, 2.5, 7.0, 20.0, 60.0}) {
    Outline ellipse;
    ellipse.addEllipse({64.3, 63.8}, {radius, radius * 0.8});
    const double area = kPi * radius * radius * 0.8;
    EXPECT_NEAR(filled(ellipse).area(), area, 0.03 + 1e-4 * area) << radius;
  }
  EXPECT_NEAR(filled(outlineOf("M10 100Q60 0 110 100")).area(), 2.0 / 3 * 100 * 50, 0.3);
  EXPECT_NEAR(filled(outlineOf("M64 14A50 50 0 1 1 14 64H64Z")).area(), 0.75 * kPi * 2500, 0.3);
  Outline card;
  card.addRoundedRect({10, 10}, {100, 40}, {80, 80, 80, 80});
  EXPECT_NEAR(filled(card).area(), 60 * 40 + kPi * 400, 0.3);
}

TEST(Fill, FollowsTheRule) {
  const Outline sameWay = outlineOf("M8 8H108V108H8ZM33 33H83V83H33Z");
  EXPECT_EQ(filled(sameWay).area(), 10'000);
  EXPECT_EQ(filled(sameWay, {.rule = FillRule::EvenOdd}).area(), 7'500);
  EXPECT_EQ(filled(outlineOf("M8 8H108V108H8ZM33 33V83H83V33Z")).area(), 7'500);

  std::string heap;
  for (int i = 0; i < 65'536; ++i) heap += "M0 0H9V9H0Z";
  EXPECT_EQ(filled(outlineOf(heap)).area(), 81);
}

TEST(Fill, HardEdgedNeighboursNeitherOverlapNorPart) {
  Dice dice(3);
  for (int i = 0; i < 40; ++i) {
    const Point hub{std::round(dice.between(0, 256)) / 2, std::round(dice.between(0, 256)) / 2};
    std::vector<Point> rim = randomStar(dice, hub, dice.pick({2e3, 1e7}));
    if (i % 4 == 0)
      rim = {hub + Point{500, 0}, hub + Point{500, 500}, hub + Point{0, 500}, hub - Point{900, 900}};
    Coverage sum(Drawing().clip);
    for (size_t j = 0; j < rim.size(); ++j) {
      const Coverage slice = filled(polygonOf({hub, rim[j], rim[(j + 1) % rim.size()]}), {.hard = true});
      ASSERT_EQ(std::ranges::count(slice.levels, 0) + std::ranges::count(slice.levels, 255), 128 * 128);
      std::ranges::transform(sum.levels, slice.levels, sum.levels.begin(), std::plus());
    }
    ASSERT_EQ(std::ranges::count(sum.levels, 255), 128 * 128) << i;
  }
  const Coverage corner = filled(outlineOf("M1.5 1.5H4.5L1.5 4.5Z"), {.hard = true});
  EXPECT_EQ(corner.area(), 6);
  EXPECT_EQ(corner.at(1, 1), 255);
}

TEST(Fill, AClipChangesNothingInsideIt) {
  Dice dice(4);
  for (int i = 0; i < 300; ++i) {
    const Outline outline = randomOutline(dice, -100, 350);
    Drawing drawing{{0, 0, 256, 256}, {}, dice.pick({FillRule::NonZero, FillRule::EvenOdd}), dice.oneIn(3)};
    const Coverage whole = filled(outline, drawing);
    const auto from = [&] { return static_cast<int>(dice.below(180)); };
    drawing.clip = {from(), from()};
    drawing.clip.right = drawing.clip.left + 1 + from() / 3;
    drawing.clip.bottom = drawing.clip.top + 1 + from() / 3;
    ASSERT_EQ(whole.largestDifference(filled(outline, drawing)), 0) << i;
  }
}

TEST(Fill, BandsOfAVastShapeMeetExactly) {
  Dice dice(5);
  for (const bool hard : {false, true}) {
    const Outline outline = randomOutline(dice, 0, 200);
    const Affine stretch = Affine::scaling(160, 1);
    const Coverage whole = filled(outline, {.clip = {0, 0, 32'767, 200}, .transform = stretch, .hard = hard});
    const Coverage part =
        filled(outline, {.clip = {12'000, 0, 20'000, 200}, .transform = stretch, .hard = hard});
    EXPECT_GT(part.area(), 1000);
    EXPECT_EQ(whole.largestDifference(part), 0);
  }
}

TEST(Fill, IsTheSameOnEveryInstructionSet) {
  Dice dice(6);
  for (int i = 0; i < 60; ++i) {
    const Outline outline = randomOutline(dice, -30, 160);
    const Drawing drawing{.rule = dice.pick({FillRule::NonZero, FillRule::EvenOdd})};
    const Coverage best = filled(outline, drawing);
    for (const std::string& name : availableInstructionSets()) {
      capInstructionSet(name);
      EXPECT_EQ(filled(outline, drawing).largestDifference(best), 0) << name << i;
    }
    capInstructionSet("");
  }
}

TEST(Fill, VastShapesAreRightWhereTheyCrossTheCanvas) {
  for (const double radius : {1e7, 1e12}) {
    Outline disc;
    disc.addEllipse(Point{64, 64} + Point{0.6, 0.8} * radius, {radius, radius});
    EXPECT_NEAR(filled(disc).area(), 128 * 64, 8) << radius;
  }
  EXPECT_NEAR(filled(outlineOf("M-1e100 -1e100L1e100 1e100H-1e100Z")).area(), 128 * 64, 0.3);
  EXPECT_EQ(filled(outlineOf("M-1e100 0A1e100 1e100 0 1 1 1e100 0A1e100 1e100 0 1 1 -1e100 0")).area(),
            128 * 128);
  EXPECT_EQ(filled(outlineOf("M-1e100 0C-1e100 1e100 -1e50 1e100 -9 -1e100Z")).area(), 0);
}

TEST(Fill, AnInteriorCostsOneShapeForEachRowOfTiles) {
  Outline disc;
  disc.addEllipse({1024, 1024}, {1000, 1000});
  EXPECT_LT(filled(disc, {.clip = {0, 0, 2048, 2048}}).shapes, 64 * 5);
}

TEST(Fill, RefusesEndlessEdgesAndStopsWhenCancelled) {
  std::vector<Point> zigzag;
  zigzag.reserve(300'000);
  for (int i = 0; i < 300'000; ++i) zigzag.push_back({i % 2 * 32'000.0, i % 100 * 1.0});
  const auto fill = [&](const Cancellation& cancellation) {
    SideStore store;
    ShapeSink sink(store);
    sink.clipTo({0, 0, 32'000, 100}, {0, 0, 32'000, 100});
    fillOutline(polygonOf(zigzag), {}, FillRule::NonZero, false, Brush::solid(255), sink, cancellation);
  };
  EXPECT_THAT([&] { fill({}); }, FailsWith(ErrorCode::OverLimit, "px of edges"));
  zigzag.resize(200);
  EXPECT_THAT([&] { fill({.deadline = {}}); }, FailsWith(ErrorCode::DeadlineExceeded, "deadline"));
  EXPECT_EQ(filled(outlineOf("M0 0H64V2H8V4H0Z")).area(), 144) << "nothing of the abandoned fill is left";
}

}  // namespace
}  // namespace karat::test
