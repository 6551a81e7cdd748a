// The spoke gates on frames that Karat itself drew, whose edges are softer than Cairo's.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "oracle/scan/scan.h"
#include "tests/support/scenes.h"

namespace karat::test {
namespace {

std::string raysItem(int rays, double length, double width, double aa, double turn) {
  std::string points;
  for (int ray = 0; ray < rays; ++ray) {
    const double angle = 2 * std::numbers::pi * (ray + turn) / rays;
    points += fmt::format("{}128, 128, {}, {}", ray == 0 ? "" : ", ", 128 + length * std::cos(angle),
                          128 + length * std::sin(angle));
  }
  return fmt::format(R"({{"lines": {{"points": [{}], "width": [{}], "aa": [{}], "color": ["#38bdf8"]}}}})",
                     points, width, aa);
}

v1::ScanReport scanOfItems(const std::string& background, const std::string& items) {
  return scan(drawOnCpu(sceneOf(256, 256, background, items)).view());
}

TEST(SpokesInScenes, StarburstsPass) {
  for (const int rays : {8, 24, 100}) {
    for (const double width : {1.0, 1.5, 2.0}) {
      for (const double aa : {0.0, 0.75}) {
        for (const double turn : {0.0, 0.13, 0.5}) {
          SCOPED_TRACE(fmt::format("{} rays of {} px, aa {}, turn {}", rays, width, aa, turn));
          const v1::ScanReport report =
              scanOfItems(turn == 0 ? "#0c0e16" : "white", raysItem(rays, 120, width, aa, turn));
          EXPECT_GE(report.spoke_score(), 0.6);
          EXPECT_LE(std::hypot(report.spoke_origin().x() - 128, report.spoke_origin().y() - 128), 2);
        }
      }
    }
  }
}

TEST(SpokesInScenes, ShapesPassUntilSpokesAreAdded) {
  const std::string shapes = R"(
      {"quads": {"shape": "SQUARE", "centers": [70, 70], "radius": [50], "color": ["white"]}},
      {"quads": {"shape": "TRIANGLE", "centers": [130, 110], "radius": [70], "color": ["red"]}},
      {"quads": {"shape": "DIAMOND", "centers": [170, 170], "radius": [70], "color": ["blue"]}},
      {"quads": {"shape": "RING", "centers": [60, 190], "radius": [45], "inner": [30], "color": ["lime"]}})";
  const double before = scanOfItems("#0c0e16", shapes).spoke_score();
  EXPECT_LE(before, 0.05);
  EXPECT_GE(scanOfItems("#0c0e16", shapes + "," + raysItem(12, 400, 1, 0.75, 0)).spoke_score(), before + 0.2);
}

}  // namespace
}  // namespace karat::test
