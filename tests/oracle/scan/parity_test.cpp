// The vector kernels equal the plain reference, on every instruction set and for any number of threads.
#include <gtest/gtest.h>

#include <random>

#include "kernel/base/parallel.h"
#include "kernel/base/simd.h"
#include "kernel/draw/digest.h"
#include "oracle/scan/runs.h"
#include "oracle/scan/scan.h"
#include "tests/oracle/scan/pictures.h"
#include "tests/oracle/scan/reference.h"

namespace karat::test {
namespace {

class ScanParity : public testing::Test {
 protected:
  void TearDown() override { capInstructionSet(""); }

  // Returns the energy in runs, so that a caller can tell that there were some.
  static uint64_t expectParity(const FrameView& frame, const InkRule& rule) {
    const Measurement expected = measurePlainly(frame, rule);
    const uint64_t runEnergy = runEnergyPlainly(expected.grid);
    for (const std::string& instructions : availableInstructionSets()) {
      SCOPED_TRACE(fmt::format("{}x{} with {}", frame.width, frame.height, instructions));
      capInstructionSet(instructions);
      const Measurement actual = measure(frame, rule);
      EXPECT_EQ(actual.sums, expected.sums);
      int differing = 0;
      for (int row = 0; row < expected.grid.rows(); ++row) {
        for (int column = 0; column < expected.grid.columns(); ++column) {
          differing += actual.grid.at(column, row) == expected.grid.at(column, row) ? 0 : 1;
        }
      }
      EXPECT_EQ(differing, 0);
      EXPECT_EQ(findRuns(actual.grid).energy, runEnergy);
    }
    return runEnergy;
  }
};

TEST_F(ScanParity, OnDrawingsOfAnySizeAndGround) {
  std::mt19937 random(1);
  uint64_t runEnergy = 0;
  for (uint32_t round = 0; round < 120; ++round) {
    const int width = 1 + static_cast<int>(random() % (round % 4 == 0 ? 9 : 200));
    const int height = 1 + static_cast<int>(random() % (round % 5 == 0 ? 9 : 90));
    const uint32_t alpha = std::array{255U, 255U, 0U, 128U}[random() % 4];
    Picture picture(width, height, (random() & 0xffffff00) | alpha, round);
    const Frame blank = picture.frame();
    picture.filledShapes(static_cast<int>(round % 3)).tangle(static_cast<int>(round % 7));
    if (round % 11 == 0) picture.noise(60, false);

    InkRule rule{{}, static_cast<uint8_t>(round % 3 == 0 ? random() % 255 : 8), round % 6 != 1};
    for (int c = 0; c < 4; ++c) rule.background[c] = premultiplied(blank.pixels[c], c < 3 ? alpha : 255);
    runEnergy += expectParity(picture.frame().view(), rule);
  }
  EXPECT_GT(runEnergy, 0U);
}

TEST_F(ScanParity, OnEveryPairOfLevelAndAlpha) {
  Frame frame = Frame::allocate(256, 256);
  for (size_t i = 0; i < frame.pixels.size(); ++i)
    frame.pixels[i] = i % 4 == 3 ? i / 4 / 256 : i / 4 + i % 4 * 85;
  expectParity(frame.view(), {{9, 0, 40, 77}, 8});
}

// Full contrast in every pixel, along enough rows and columns to overflow any narrow counter.
TEST_F(ScanParity, WhereSumsAreLargest) {
  for (const auto& [width, height] : {std::pair(17'000U, 9U), std::pair(40U, 600U)}) {
    for (const uint32_t period : {1, 2, 4}) {
      Frame frame = Frame::allocate(width, height);
      for (size_t i = 0; i < frame.pixels.size(); ++i)
        frame.pixels[i] = 2 * (i / 4 % period) < period ? 255 : 0;
      expectParity(frame.view(), {{}, 0, period != 4});
    }
  }
}

TEST_F(ScanParity, WholeReportsAreTheSameEverywhere) {
  const Frame frame =
      Picture(1001, 1203, 0x0c0e16ff).filledShapes(4).tangle(40).starburst({300, 700, 40}).frame();
  const v1::ScanReport expected = scan(frame.view());
  ASSERT_TRUE(expected.has_spoke_origin());
  for (const std::string& instructions : availableInstructionSets()) {
    capInstructionSet(instructions);
    for (const int threads : {1, 2, 7}) {
      Workers(threads).run([&] {
        EXPECT_EQ(scan(frame.view()).SerializeAsString(), expected.SerializeAsString())
            << instructions << " on " << threads << " threads";
      });
    }
  }
}

TEST_F(ScanParity, OnePassGivesTheDigestAndTheScan) {
  v1::ScanOptions inRegion;
  inRegion.mutable_region()->set_width(30);
  inRegion.mutable_region()->set_height(2);
  for (const int height : {1, 3, 8, 13, 1203}) {
    // Some of its rows are blank.
    const Frame frame = Picture(333, height, 0x0c0e16ff).tangle(3).frame();
    for (const v1::ScanOptions& options : {v1::ScanOptions(), inRegion}) {
      Workers(3).run([&] {
        const DigestAndScan both = digestAndScan(frame.view(), options, std::nullopt);
        EXPECT_EQ(both.digest, digest(frame.view())) << height;
        EXPECT_EQ(both.scan.SerializeAsString(), scan(frame.view(), options).SerializeAsString()) << height;
      });
    }
  }
}

}  // namespace
}  // namespace karat::test
