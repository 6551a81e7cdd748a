// The minifying filter: against a plain reference, on the patterns that show moire, and on every machine.
#include "kernel/asset/minify.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "kernel/asset/decode.h"
#include "kernel/base/parallel.h"
#include "kernel/base/simd.h"
#include "tests/kernel/asset/image_files.h"
#include "tests/support/dice.h"

namespace karat::test {
namespace {

Levels greyLevels(int level) { return {level, level, level, 255}; }

TEST(Minify, AgreesWithThePlainFilterAtAnySizes) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    const bool opaque = dice.oneIn(2);
    const Frame image = noiseFrame(1 + dice.below(70), 1 + dice.below(50), seed, opaque);
    const uint32_t width = 1 + dice.below(image.width);
    const uint32_t height = 1 + dice.below(image.height);
    Frame actual = minify(image.view(), width, height);
    Frame expected = referenceMinify(image, width, height);
    // A colour counts for as much as it shows.
    for (Frame* frame : {&actual, &expected}) {
      for (size_t i = 0; i < frame->pixels.size(); ++i) {
        if (i % 4 != 3) frame->pixels[i] = (frame->pixels[i] * frame->pixels[i | 3] + 127) / 255;
      }
    }
    ASSERT_LE(largestDifference(actual, expected), opaque ? 1 : 2) << "seed " << seed;
  }
}

TEST(Minify, KeepsEveryFlatColourAndItsOwnSize) {
  for (int level = 0; level < 256; ++level) {
    const Levels colour{level, 255 - level, 77, level % 2 == 0 ? 255 : std::max(level, 16)};
    const auto flat = [&](uint32_t, uint32_t) { return colour; };
    ASSERT_EQ(largestDifference(minify(frameFrom(37, 23, flat).view(), 11, 5), frameFrom(11, 5, flat)), 0);
  }
  const Frame noise = noiseFrame(45, 31, 1, true);
  EXPECT_EQ(largestDifference(minify(noise.view(), 45, 31), noise), 0);
}

TEST(Minify, TurnsAFineCheckerboardIntoFlatGrey) {
  const Frame board =
      frameFrom(1000, 700, [](uint32_t x, uint32_t y) { return greyLevels((x + y) % 2 * 255); });
  for (const uint32_t width : {577, 499, 333, 257, 100, 13, 2}) {
    const Frame small = minify(board.view(), width, 1 + width * 7 / 10);
    const Frame grey =
        frameFrom(small.width, small.height, [](uint32_t, uint32_t) { return greyLevels(128); });
    // At a corner the filter is cut off on two sides.
    EXPECT_LE(largestDifference(small, grey), width > 333 ? 12 : 3) << width;
  }
}

// Its rings narrow outward, down to a pixel each at the middle of a side.
Frame zonePlate(uint32_t side) {
  return frameFrom(side, side, [&](uint32_t x, uint32_t y) {
    const double radius = std::hypot(x + 0.5 - side / 2.0, y + 0.5 - side / 2.0);
    return greyLevels(static_cast<int>(128 + 127 * std::cos(std::numbers::pi * radius * radius / side)));
  });
}

// The strongest pattern where, as far as the filter reaches, the rings are half again finer than the result
// can show.
int moireOf(const Frame& plate, uint32_t originalSide) {
  const double middle = plate.width / 2.0;
  int strongest = 0;
  for (uint32_t y = 3; y + 3 < plate.height; ++y) {
    for (uint32_t x = 3; x + 3 < plate.width; ++x) {
      const double out = std::max(std::abs(x + 0.5 - middle), std::abs(y + 0.5 - middle));
      if ((out - 3) / middle < 1.5 * plate.width / originalSide) continue;
      strongest = std::max(strongest, std::abs(levelsAt(plate, x, y)[0] - 128));
    }
  }
  return strongest;
}

Frame thumbnailOf(const std::string& file, uint32_t side) {
  const int halvings = harmlessHalvings(measureAssetImage(file), {side, side});
  return minify(decodeAssetImage(file, halvings).frame.view(), side, side);
}

TEST(Minify, LeavesNoMoireOnAZonePlate) {
  constexpr uint32_t kSide = 1024;
  const Frame plate = zonePlate(kSide);
  const std::string jpeg = imageFile(AssetFormat::Jpeg, plate);
  for (const uint32_t side : {500U, 256U, 127U, 64U, 32U}) {
    const Frame small = minify(plate.view(), side, side);
    EXPECT_LE(moireOf(small, kSide), 3) << side;
    if (side > 200) {
      EXPECT_GE(levelsAt(small, side / 2, side / 2)[0], 250) << "the middle stays white";
    }
    EXPECT_LE(moireOf(thumbnailOf(jpeg, side), kSide), 4) << side << " from a JPEG";
  }
}

TEST(Minify, LeavesOnlyFaintMoireOnALargeJpegThatIsDecodedAtAFraction) {
  constexpr uint32_t kSide = 3072;
  const std::string jpeg = imageFile(AssetFormat::Jpeg, zonePlate(kSide));
  for (const uint32_t side : {384U, 192U, 96U})
    EXPECT_LE(moireOf(thumbnailOf(jpeg, side), kSide), 20) << side;
}

TEST(Minify, LeavesNoFringeWhereTheImageIsTransparent) {
  const Frame disc = frameFrom(300, 300, [](uint32_t x, uint32_t y) {
    return std::hypot(x - 150.0, y - 150.0) < 100 ? Levels{250, 200, 40, 255} : Levels{0, 0, 255, 0};
  });
  const Frame small = minify(disc.view(), 71, 71);
  int edgePixels = 0;
  for (uint32_t i = 0; i < 71 * 71; ++i) {
    const auto [red, green, blue, alpha] = levelsAt(small, i % 71, i / 71);
    if (alpha == 0) continue;
    edgePixels += alpha < 250 ? 1 : 0;
    ASSERT_LE(std::max({std::abs(red - 250), std::abs(green - 200), std::abs(blue - 40)}), alpha < 8 ? 4 : 1);
  }
  EXPECT_GT(edgePixels, 100);
}

TEST(Minify, IsTheSameOnEveryInstructionSetAndThreadCount) {
  const Frame image = noiseFrame(1901, 1703, 5, false);
  const Frame expected = minify(image.view(), 613, 1599);
  int threads = 0;
  for (const std::string& name : availableInstructionSets()) {
    capInstructionSet(name);
    Workers(threads++ % 3 + 1).run([&] {
      EXPECT_EQ(largestDifference(minify(image.view(), 613, 1599), expected), 0) << name;
    });
  }
  capInstructionSet("");
}

}  // namespace
}  // namespace karat::test
