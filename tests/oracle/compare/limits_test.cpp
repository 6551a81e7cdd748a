// Tolerances at their edges, ignored pixels, and where differences are reported to be.
#include <random>
#include <set>

#include "kernel/base/file.h"
#include "kernel/image/encode.h"
#include "tests/oracle/compare/comparing.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace karat::test {
namespace {

constexpr uint32_t kGround = 0x808080ff;
constexpr uint32_t kInk = 0x8a8080ff;

// 100x100, with a 5x4 box that is 10 levels off.
Frame withBox() {
  Frame frame = solidFrame(100, 100, kGround);
  paint(frame, 30, 62, 5, 4, kInk);
  return frame;
}

v1::CompareReport boxUnder(const std::string& options) {
  return compared(solidFrame(100, 100, kGround), withBox(), options);
}

TEST(Limits, EachPassesAtItsValueAndFailsJustUnder) {
  EXPECT_THAT(boxUnder("max_levels: 10"), Passes());
  EXPECT_THAT(boxUnder("max_levels: 9.9"), FailsSaying("20 pixels differ"));
  EXPECT_THAT(boxUnder("max_pixels: 20"), Passes());
  EXPECT_THAT(boxUnder("max_pixels: 19"), FailsSaying("over the limit of 19 pixels"));
  EXPECT_THAT(boxUnder("max_percent: 0.2"), Passes());
  EXPECT_THAT(boxUnder("max_percent: 0.19"), FailsSaying("over the limit of 0.19%"));
  EXPECT_THAT(boxUnder("max_window_pixels: 20"), Passes());
  EXPECT_THAT(boxUnder("max_window_pixels: 19"), FailsSaying("20 pixels differ in the 8x8 window"));
  EXPECT_THAT(boxUnder("max_window_pixels: 9 window_size: 3"), Passes());
  EXPECT_THAT(boxUnder("max_pixels: 20 max_percent: 0.19"), FailsSaying("0.19%"));
  EXPECT_EQ(boxUnder("max_levels: 10").changed_pixels(), 20U);
}

TEST(Limits, TheWindowTellsSpeckleFromOneSmallChange) {
  Frame speckled = solidFrame(100, 100, kGround);
  for (uint32_t i = 0; i < 100; ++i) paint(speckled, i % 10 * 10, i / 10 * 10, 1, 1, kInk);
  EXPECT_THAT(compared(solidFrame(100, 100, kGround), speckled, "max_window_pixels: 2"), Passes());
  EXPECT_THAT(boxUnder("max_window_pixels: 2"), FailsSaying("window"));
}

TEST(Limits, BadOptionsNameTheirField) {
  for (const auto& [text, field] : {std::pair{"threshold: 0.1", "threshold: the exact"},
                                    {"metric: YIQ threshold: 1.5", "threshold"},
                                    {"metric: FLIP ignore_aa: true", "ignoreAa"},
                                    {"max_levels: nan", "maxLevels"},
                                    {"max_percent: -1", "maxPercent"},
                                    {"window_size: 4", "windowSize"},
                                    {"window_size: 256 max_window_pixels: 1", "windowSize"},
                                    {"ignore {} ignore {width: -1}", "ignore[1].width"},
                                    {"mask_file: 'mask.png'", "maskFile"}}) {
    const std::string options = text;
    EXPECT_THAT([&] { boxUnder(options); }, FailsWith(ErrorCode::BadInput, field));
  }
}

TEST(Ignoring, ARectangleHidesExactlyItsPixelsFromEveryMetric) {
  for (const std::string metric :
       {"", "metric: YIQ threshold: 0", "metric: FLIP threshold: 0", "metric: SSIM threshold: 1"}) {
    EXPECT_THAT(boxUnder(metric + " ignore {x: 30 y: 62 width: 5 height: 4}"), Passes());
    const v1::CompareReport report = boxUnder(metric + " ignore {x: -9 y: 62 width: 43 height: 400}");
    EXPECT_THAT(report, FailsSaying("within 1x4 at (34, 62)"));
    EXPECT_EQ(report.ignored_pixels(), 34U * 38);
  }
  EXPECT_THAT(boxUnder("ignore {width: 100 height: 100}"), FailsSaying("nothing was compared"));
}

TEST(Ignoring, AMaskHidesWhatIsNeitherBlackNorTransparent) {
  const ScratchFolder folder;
  const auto underMask = [&](const Frame& mask) {
    writeFile(folder / "mask.png", encodePng(mask.view()));
    v1::CompareOptions options = optionsFrom("mask_file: 'mask.png'");
    loadMaskFile(options, folder.path());
    return compareImages(sourceOf(solidFrame(100, 100, kGround)), sourceOf(withBox()), options).report;
  };
  for (const uint32_t clear : {0x000000ffU, 0xffffff00U}) {
    Frame mask = solidFrame(100, 100, clear);
    paint(mask, 30, 62, 5, 3, 0xffffffff);
    EXPECT_THAT(underMask(mask), FailsSaying("within 5x1 at (30, 65)"));
    paint(mask, 30, 65, 5, 1, 0xff0000ff);
    EXPECT_THAT(underMask(mask), Passes());
  }
  EXPECT_THAT([&] { underMask(solidFrame(100, 99, 0)); },
              FailsWith(ErrorCode::BadInput, "the mask is 100x99"));
}

using Spots = std::set<std::pair<int, int>>;
using Boxes = std::multiset<std::array<int, 5>>;

// Flood fill, joining pixels whose 8x8 cells touch.
Boxes plainRegions(Spots left) {
  Boxes boxes;
  while (!left.empty()) {
    std::vector members{left.extract(left.begin()).value()};
    std::array<int, 5> box{999, 999, 0, 0, 0};
    for (size_t i = 0; i < members.size(); ++i) {
      const int x = members[i].first, y = members[i].second;
      box = {std::min(box[0], x), std::min(box[1], y), std::max(box[2], x + 1), std::max(box[3], y + 1),
             box[4] + 1};
      std::erase_if(left, [&](const auto& spot) {
        const bool near = std::abs(spot.first / 8 - x / 8) <= 1 && std::abs(spot.second / 8 - y / 8) <= 1;
        if (near) members.push_back(spot);
        return near;
      });
    }
    boxes.insert(box);
  }
  return boxes;
}

uint32_t plainDensestWindow(const Spots& spots, int side) {
  std::map<std::pair<int, int>, uint32_t> windows;
  uint32_t most = 0;
  for (const auto& [x, y] : spots) {
    for (int i = 0; i < side * side; ++i) most = std::max(most, ++windows[{x - i % side, y - i / side}]);
  }
  return most;
}

TEST(Regions, BoxesAndWindowsEqualAPlainSearch) {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    Frame frame = solidFrame(125, 117, kGround);
    Spots spots;
    for (uint32_t i = 0; i <= 2 * seed; ++i) {
      const uint32_t x = random() % 120, y = random() % 117, length = 1 + random() % 6;
      paint(frame, x, y, length, 1, kInk);
      for (uint32_t step = 0; step < length; ++step) spots.emplace(x + step, y);
    }
    const int side = 2 + seed % 9;
    const v1::CompareReport report = compared(solidFrame(125, 117, kGround), frame,
                                              fmt::format("max_window_pixels: 0 window_size: {}", side));
    Boxes found;
    for (const auto& r : report.regions()) {
      const auto number = [](uint32_t value) { return static_cast<int>(value); };
      found.insert({number(r.x()), number(r.y()), number(r.x() + r.width()), number(r.y() + r.height()),
                    number(r.pixels())});
    }
    EXPECT_EQ(found, plainRegions(spots)) << seed;
    EXPECT_EQ(report.window_pixels(), plainDensestWindow(spots, side)) << seed;
  }
}

TEST(Regions, TheLargestAreKeptAndAllAreCounted) {
  Frame frame = solidFrame(800, 800, kGround);
  for (uint32_t i = 0; i < 2500; ++i) paint(frame, i % 50 * 16, i / 50 * 16, i == 7 ? 3 : 1, 1, kInk);
  const v1::CompareReport report = compared(solidFrame(800, 800, kGround), frame);
  EXPECT_EQ(report.region_count(), 2500U);
  EXPECT_EQ(report.regions_size(), 100);
  EXPECT_THAT(report, FailsSaying("in 2500 regions, the largest 3x1 at (112, 0)"));
}

}  // namespace
}  // namespace karat::test
