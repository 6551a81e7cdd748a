#include "kernel/draw/shape_blocks.h"

#include <gtest/gtest.h>

#include <array>
#include <bit>

#include "kernel/base/simd.h"
#include "tests/support/dice.h"

namespace karat {
namespace {

using Kind = ShapeBlock::Kind;
using Words = std::array<uint32_t, sizeof(Shape) / 4>;

class ShapeBlocks : public testing::Test {
 protected:
  void TearDown() override { capInstructionSet(""); }

  // Some are thin, short, clear or off the frame.
  void roll() {
    for (double& coordinate : coordinates_) coordinate = dice_.between(-60, 400);
    for (size_t i = 0; i < kShapesPerBlock; ++i) {
      sizes_[i] = dice_.between(0.01, i % 2 == 0 ? 2 : 40);
      rgba_[i] = dice_.below(1 << 24) << 8 | (i % 9 == 0 ? 0 : dice_.below(256));
      if (i % 5 != 0) continue;
      coordinates_[4 * i + 2] = coordinates_[4 * i] + dice_.below(3) * 0.4;
      coordinates_[4 * i + 3] = coordinates_[4 * i + 1];
    }
  }

  ShapeBlock block(Kind kind, double aa) const {
    return {kind, coordinates_.data(), sizes_.data(), rgba_.data(), Band(aa)};
  }

  static Shape makeOne(ShapeMaker& maker, const ShapeBlock& block, size_t i) {
    const auto point = [&](size_t at) {
      return Point{block.coordinates[2 * at], block.coordinates[2 * at + 1]};
    };
    const double size = block.sizes[i];
    if (block.kind == Kind::Circles) return maker.circle(point(i), size, block.band, block.rgba[i]);
    if (block.kind == Kind::RoundLines)
      return maker.roundLine(point(2 * i), point(2 * i + 1), size, block.band, block.rgba[i]);
    return maker.buttLine(point(2 * i), point(2 * i + 1), size, block.band, block.rgba[i]);
  }

  const PixelRect frame_{0, 0, 333, 290};
  test::Dice dice_{1};
  std::array<double, 4 * kShapesPerBlock> coordinates_{};
  std::array<double, kShapesPerBlock> sizes_{};
  std::array<uint32_t, kShapesPerBlock> rgba_{};
  std::array<Shape, kShapesPerBlock> shapes_{};
};

TEST_F(ShapeBlocks, HaveTheBitsOfShapesMadeOneByOne) {
  for (int round = 0; round < 144; ++round) {
    roll();
    const Point axis{dice_.between(0.3, 1.2), dice_.between(-0.7, 0.7)};
    const Affine turned{axis, {-axis.y, axis.x}, {dice_.between(-20, 20), 3}};
    const ShapeMaker fresh(frame_, round % 2 == 0 ? Affine{} : turned,
                           round % 8 < 4 ? frame_ : PixelRect{31, 17, 280, 201});
    const ShapeBlock given =
        block(static_cast<Kind>(round % 3), std::array{kDefaultAa, 0.0, 4.5}[round / 24 % 3]);
    for (const std::string& set : availableInstructionSets()) {
      capInstructionSet(set);
      ShapeMaker together = fresh, apart = fresh;
      ASSERT_TRUE(makeBlock(together, given, shapes_.data()));
      for (size_t i = 0; i < kShapesPerBlock; ++i) {
        ASSERT_EQ(std::bit_cast<Words>(shapes_[i]), std::bit_cast<Words>(makeOne(apart, given, i)))
            << set << ", round " << round << ", shape " << i;
      }
      EXPECT_EQ(together.work(), apart.work());
    }
  }
}

TEST_F(ShapeBlocks, AreRefusedForOneUnusualShape) {
  for (const std::string& set : availableInstructionSets()) {
    capInstructionSet(set);
    const auto expectRefusal = [&](Kind kind, double& number, double value) {
      for (const double aa : {kDefaultAa, 0.0}) {
        roll();
        number = value;
        ShapeMaker maker(frame_, {}, frame_);
        EXPECT_FALSE(makeBlock(maker, block(kind, aa), shapes_.data())) << set << ' ' << value;
        EXPECT_EQ(maker.work(), 0);
      }
    };
    for (const Kind kind : {Kind::Circles, Kind::RoundLines, Kind::ButtLines}) {
      expectRefusal(kind, coordinates_[37], 1e100);
      expectRefusal(kind, sizes_[63], 1e100);
    }
    expectRefusal(Kind::ButtLines, coordinates_[4], 9000);
    expectRefusal(Kind::RoundLines, sizes_[0], 0);
  }
}

}  // namespace
}  // namespace karat
