// Each field of the report but those about spokes, on pictures whose answers are known.
#include "oracle/scan/scan.h"

#include <gtest/gtest.h>

#include <cstring>

#include "tests/oracle/scan/pictures.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

void setPixel(Frame& frame, uint32_t x, uint32_t y, std::array<uint8_t, 4> rgba) {
  std::memcpy(frame.row(y) + size_t{4} * x, rgba.data(), 4);
}

std::array<uint32_t, 4> sidesOf(const v1::PixelBox& box) {
  return {box.x(), box.y(), box.width(), box.height()};
}

v1::ScanOptions inRegion(uint32_t x, uint32_t y, uint32_t width, uint32_t height) {
  v1::ScanOptions options;
  v1::PixelBox& region = *options.mutable_region();
  region.set_x(x);
  region.set_y(y);
  region.set_width(width);
  region.set_height(height);
  return options;
}

TEST(Scan, BlankFrameHasNoBoxAndACentroidAtZero) {
  for (const int side : {1, 2, 77}) {
    const v1::ScanReport report = scan(Picture(side, side, 0x336699ff).frame().view());
    EXPECT_EQ(report.ShortDebugString(), R"(centroid { } background: "#336699ff")");
  }
}

TEST(Scan, MeasuresARectangle) {
  const v1::ScanReport report =
      scan(Picture(200, 100, 0xffffffff).rectangle(30, 20, 50, 40, 0xff).frame().view());
  EXPECT_EQ(report.lit_px(), 2000U);
  EXPECT_EQ(report.painted_px(), 2000U);
  EXPECT_EQ(report.coverage(), 0.1);
  EXPECT_EQ(report.centroid().x(), 55);
  EXPECT_EQ(report.centroid().y(), 40);
  EXPECT_EQ(sidesOf(report.bbox()), (std::array{30U, 20U, 50U, 40U}));
}

TEST(Scan, LitIsAnyDifferenceAndPaintedIsMoreThanTheThreshold) {
  Frame frame = Picture(40, 40, 0x646464ff).frame();
  setPixel(frame, 5, 5, {100, 101, 100, 255});
  setPixel(frame, 6, 7, {92, 108, 108, 255});
  setPixel(frame, 20, 30, {100, 100, 91, 255});
  const v1::ScanReport report = scan(frame.view());
  EXPECT_EQ(report.lit_px(), 3U);
  EXPECT_EQ(sidesOf(report.bbox()), (std::array{20U, 30U, 1U, 1U}));
  EXPECT_EQ(report.centroid().x(), 20.5);

  v1::ScanOptions options;
  options.set_threshold(0);
  EXPECT_EQ(scan(frame.view(), options).painted_px(), 3U);
  options.set_threshold(9);
  EXPECT_FALSE(scan(frame.view(), options).has_bbox());
}

TEST(Scan, ComparesPremultiplied) {
  Frame frame = Picture(40, 40, 0).frame();
  for (uint32_t x = 0; x < 40; ++x) setPixel(frame, x, 0, {static_cast<uint8_t>(x), 255, 0, 0});
  setPixel(frame, 10, 10, {255, 255, 255, 8});
  setPixel(frame, 20, 20, {0, 0, 0, 9});
  const v1::ScanReport report = scan(frame.view());
  EXPECT_EQ(report.background(), "#00000000");
  EXPECT_EQ(report.lit_px(), 2U);
  EXPECT_EQ(sidesOf(report.bbox()), (std::array{20U, 20U, 1U, 1U}));
}

TEST(Scan, BackgroundIsTheOptionsThenTheScenesThenTheBorders) {
  // Red fills most of the picture and its first corner, but less of its border than blue.
  const Frame frame = Picture(50, 50, 0x0000ffff).rectangle(0, 0, 48, 45, 0xff0000ff).frame();
  EXPECT_EQ(scan(frame.view()).background(), "#0000ffff");
  EXPECT_EQ(scan(frame.view()).lit_px(), 48U * 45);
  EXPECT_EQ(scan(frame.view(), {}, 0xff0000ff).lit_px(), 2500U - 48 * 45);
  v1::ScanOptions options;
  options.set_background("Lime");
  EXPECT_EQ(scan(frame.view(), options, 0xff0000ff).lit_px(), 2500U);
}

TEST(Scan, RegionReportsInTheFramesCoordinates) {
  const Frame frame = Picture(200, 100, 0xff)
                          .rectangle(10, 10, 20, 20, 0xffffffff)
                          .rectangle(150, 60, 10, 20, 0xffffffff)
                          .frame();
  const v1::ScanReport report = scan(frame.view(), inRegion(100, 50, UINT32_MAX, 500));
  EXPECT_EQ(report.coverage(), 200.0 / (100 * 50));
  EXPECT_EQ(report.centroid().x(), 155);
  EXPECT_EQ(sidesOf(report.bbox()), (std::array{150U, 60U, 10U, 20U}));
  // A region inside a shape still has the whole frame's background.
  EXPECT_EQ(scan(frame.view(), inRegion(12, 12, 5, 5)).coverage(), 1);
}

TEST(Scan, HighFrequenciesComeFromLinesAndNoise) {
  const auto ratio = [](const Picture& picture) {
    return scan(picture.frame().view(), {}, 0xff).high_freq_ratio();
  };
  EXPECT_EQ(ratio(Picture(256, 256, 0x808080ff)), 0);
  EXPECT_LT(ratio(Picture(256, 256, 0xff).gradient(3, false)), 0.001);
  EXPECT_LT(ratio(Picture(256, 256, 0xff).filledShapes(4)), 0.05);
  EXPECT_EQ(ratio(Picture(256, 256, 0xff).rectangle(0, 100, 256, 1, 0xffffffff)), 1);
  EXPECT_EQ(ratio(Picture(256, 256, 0xff).rectangle(0, 100, 256, 2, 0xffffffff)), 0.5);
  EXPECT_GT(ratio(Picture(256, 256, 0xff).starburst({128, 128})), 0.4);
  EXPECT_GT(ratio(Picture(256, 256, 0x808080ff).noise(127, false)), 0.3);
}

TEST(Scan, RefusesBadOptionsByName) {
  const Frame frame = Picture(8, 8, 0xff).frame();
  v1::ScanOptions options;
  options.set_background("bleu\x1b");
  EXPECT_THAT([&] { scan(frame.view(), options); },
              FailsWith(ErrorCode::BadInput, R"(background: "bleu\x1b")"));
  options.Clear();
  options.set_threshold(255);
  EXPECT_THAT([&] { validateScanOptions(options); }, FailsWith(ErrorCode::BadInput, "threshold"));
  EXPECT_THAT([&] { scan(frame.view(), inRegion(0, 0, 0, 4)); }, FailsWith(ErrorCode::BadInput, "region"));
  EXPECT_THAT([&] { scan(frame.view(), inRegion(8, 0, 4, 4)); },
              FailsWith(ErrorCode::BadInput, "outside the 8x8"));
}

TEST(Scan, StopsWhenCancelled) {
  const Frame frame = Picture(64, 64, 0xff).frame();
  const Cancellation late{{}, Cancellation::Clock::now()};
  EXPECT_THAT([&] { scan(frame.view(), {}, 0xff, late); },
              FailsWith(ErrorCode::DeadlineExceeded, "deadline"));
}

}  // namespace
}  // namespace karat::test
