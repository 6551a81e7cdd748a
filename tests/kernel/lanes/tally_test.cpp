// A device's tallies give the very sums and cells that the host's scan finds in the same frame.
#include <gmock/gmock.h>

#include "kernel/scene/lower.h"
#include "oracle/scan/measure.h"
#include "tests/kernel/lanes/gpu_fixture.h"
#include "tests/support/random_look.h"
#include "tests/support/scenes.h"

namespace karat::test {
namespace {

class Tallying : public GpuFixture {
 protected:
  // Returns how much edge energy there was.
  static uint64_t expectRight(Renderer& gpu, const v1::Scene& scene, const InkRule& rule,
                              const v1::View& view = {}) {
    const auto [frame, tallies] = gpu.drawAndTally(lower(scene, view), rule, {});
    EXPECT_EQ(tallies.has_value(), frame.format == PixelFormat::Rgba8);
    if (!tallies) return 0;
    const Measurement expected = measure(frame.view(), rule);
    const Measurement actual = measure(*tallies);
    EXPECT_EQ(actual.sums, expected.sums);
    EXPECT_TRUE(actual.grid == expected.grid);
    return expected.sums.edgeEnergy;
  }

  static v1::Scene thumbCutTo(uint32_t width, uint32_t height) {
    v1::Scene scene = workload("thumb", width);
    scene.set_width(width);
    scene.set_height(height);
    return scene;
  }
};

constexpr InkRule kOnThumb{{0x0c, 0x0e, 0x16, 0xff}, 8};

TEST_F(Tallying, IsRightForAnySizeGroundAndRule) {
  const auto gpu = open(options());
  for (const auto& [width, height] :
       {std::pair(1, 1), {3, 40}, {63, 15}, {64, 16}, {65, 17}, {129, 9}, {300, 70}}) {
    SCOPED_TRACE(testing::Message() << width << 'x' << height);
    const uint64_t energy = expectRight(*gpu, thumbCutTo(width, height), kOnThumb);
    EXPECT_TRUE(energy > 0 || width < 8);
  }

  Dice dice(1);
  uint64_t energy = 0;
  for (uint64_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    v1::Scene scene = randomScene(seed);
    const v1::View view = seed % 2 == 0 ? giveRandomLook(scene, seed) : v1::View();
    const auto byte = [&] { return static_cast<uint8_t>(dice.below(255)); };
    energy += expectRight(*gpu, scene, {{byte(), byte(), byte(), byte()}, byte(), dice.oneIn(2)}, view);
  }
  EXPECT_GT(energy, 0);

  // Full contrast in every pixel gives the largest sums.
  for (const int period : {2, 4}) {
    v1::Scene stripes =
        sceneOf(70, 20, "#00000000", R"({"lines": {"cap": "BUTT", "aa": [0], "color": ["white"]}})");
    v1::Lines& lines = *stripes.mutable_layers(0)->mutable_items(0)->mutable_lines();
    lines.add_width(period / 2.0);
    for (int x = 0; x < 70; x += period) {
      for (const double number : {x + period / 4.0, 0.0, x + period / 4.0, 20.0}) lines.add_points(number);
    }
    EXPECT_GT(expectRight(*gpu, stripes, {{}, 0, period == 2}), 0);
  }
}

TEST_F(Tallying, IsRightForAFrameInBandsAndSlices) {
  GpuOptions cramped = options();
  // It holds the frame, but not the floats that its pixels are carried as.
  cramped.mostBufferBytes = 64 << 10;
  cramped.mostSliceWork = 8 << 10;
  EXPECT_GT(expectRight(*open(cramped), thumbCutTo(150, 90), kOnThumb), 0);
}

TEST_F(Tallying, ADeviceWithAWrongSumIsNotAdmitted) {
  GpuOptions picky = options();
  picky.checkTallies = [](const FrameView& frame, const Tallies& right) {
    Tallies wrong{right.width, right.height, right.rule, Buffer<uint32_t>(right.records.size())};
    std::ranges::copy(right.records, wrong.records.begin());
    EXPECT_TRUE(talliesAreRight(frame, wrong));
    ++wrong.records[kTallyEdgeSquared];
    return talliesAreRight(frame, wrong);
  };
  const GpuLane lane = openGpuLane(picky);
  EXPECT_EQ(lane.probe.status, GpuStatus::FailedAdmission);
  EXPECT_THAT(lane.probe.detail, testing::HasSubstr("other sums"));
}

}  // namespace
}  // namespace karat::test
