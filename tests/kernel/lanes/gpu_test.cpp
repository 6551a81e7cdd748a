// The Vulkan lane at a device's limits, and when the device fails.
#include <thread>

#include "kernel/cpu/cpu_lane.h"
#include "kernel/draw/digest.h"
#include "kernel/scene/lower.h"
#include "tests/kernel/lanes/gpu_fixture.h"
#include "tests/support/errors.h"
#include "tests/support/scenes.h"

namespace karat::test {
namespace {

using Gpu = GpuFixture;

void expectCpuPixels(Renderer& gpu, const v1::Scene& scene) {
  const DrawList list = lower(scene, {});
  EXPECT_EQ(digest(gpu.draw(list).view()), digest(CpuLane().draw(list).view()));
}

TEST_F(Gpu, Draws200000TranslucentInstancesInOneTile) {
  // So faint that the first instances still show through the last, and a dropped stretch changes the picture.
  v1::Scene scene = sceneOf(16, 16, "", R"({"quads": {"radius": [0.1]}})");
  v1::Quads& quads = *scene.mutable_layers(0)->mutable_items(0)->mutable_quads();
  Dice dice(1);
  for (uint32_t i = 0; i < 200'000; ++i) {
    quads.add_centers(dice.between(0, 16));
    quads.add_centers(dice.between(0, 16));
    quads.add_rgba((i / 1000 << 24) | (dice.word() & 0xffff00) | 8);
  }
  expectCpuPixels(*open(options()), scene);
  EXPECT_LT(pixelAt(drawOnCpu(scene), 8, 8)[3], 240);
}

TEST_F(Gpu, BlendsOnceAGlowStrokeThatSpansDispatchesAndBuffers) {
  v1::Scene scene =
      sceneOf(40, 40, "#000", R"({"glowStroke": {"width": 0.5, "color": "#22d3ee80", "ground": "DARK"}})");
  v1::GlowStroke& stroke = *scene.mutable_layers(0)->mutable_items(0)->mutable_glow_stroke();
  for (int i = 0; i < 20'000; ++i) {
    stroke.add_points(4 + i * 0.0016);
    stroke.add_points(20 + i % 7);
  }
  GpuOptions small = options();
  small.mostBufferBytes = 300'000;
  expectCpuPixels(*open(small), scene);
}

TEST_F(Gpu, BinsManyChunksOfShapesOverSeveralSlabs) {
  v1::Scene scene = sceneOf(4200, 520, "#000", R"({"lines": {"width": [5]}})");
  v1::Lines& lines = *scene.mutable_layers(0)->mutable_items(0)->mutable_lines();
  Dice dice(2);
  for (int i = 0; i < 1100; ++i) {
    const double x = dice.between(-100, 4300);
    for (const double number :
         {x, dice.between(-50, 570), x + dice.between(-200, 200), dice.between(-50, 570)})
      lines.add_points(number);
    lines.add_rgba(dice.word());
  }
  expectCpuPixels(*open(options()), scene);
}

TEST_F(Gpu, DrawsAFrameOver128MiB) {
  expectCpuPixels(*open(options()), sceneOf(8200, 4100, "#10203080", R"(
    {"lines": {"points": [0, 0, 8200, 4100, 8200, 0, 0, 4100], "width": [9], "color": ["#38bdf8a0"]}},
    {"quads": {"centers": [8190, 4090], "radius": [300], "color": ["#f59e0b"]}})"));
}

TEST_F(Gpu, GivesTheSamePixelsHoweverSmallItsBuffers) {
  GpuOptions small = options();
  small.mostBufferBytes = 2000;
  const auto gpu = open(small);
  for (uint64_t seed = 0; seed < 10; ++seed) {
    expectCpuPixels(*gpu, randomScene(seed));
    expectCpuPixels(*gpu, randomOverlayScene(seed));
  }
}

TEST_F(Gpu, GivesTheSamePixelsHoweverThinItsSlices) {
  GpuOptions thin = options();
  thin.mostSliceWork = 20'000;
  const auto gpu = open(thin);
  for (uint64_t seed = 0; seed < 4; ++seed) {
    expectCpuPixels(*gpu, randomScene(seed));
    expectCpuPixels(*gpu, randomOverlayScene(seed));
  }
}

TEST_F(Gpu, ADeadlineEndsTheWaitForAHungDevice) {
  GpuOptions faulty = options();
  faulty.fault = GpuFault::Hung;
  const auto gpu = open(faulty);
  const DrawList list = lower(randomScene(1), {});
  const Cancellation soon{.deadline = Cancellation::Clock::now() + std::chrono::milliseconds(100)};
  EXPECT_THAT([&] { gpu->draw(list, soon); }, FailsWith(ErrorCode::DeadlineExceeded, "deadline"));
}

TEST_F(Gpu, DrawsMoreSmallTargetsThanOneSubmissionTakes) {
  std::string items;
  for (int i = 0; i < 300; ++i) {
    items += fmt::format(R"({}{{"group": {{"shadow": {{"dx": 2, "sigma": [1], "color": "#000"}}, "items": [
      {{"quads": {{"centers": [{}, {}], "radius": [3], "rgba": [{}]}}}}]}}}})",
                         i ? "," : "", i % 20 * 6, i / 20 * 6, i * 0x1234500U + 0xff);
  }
  expectCpuPixels(*open(options()), sceneOf(120, 90, "#fff", items));
}

TEST_F(Gpu, KeepsFramesInFlightApart) {
  const auto gpu = open(options());
  std::vector<std::jthread> callers(4);
  for (uint64_t caller = 0; caller < callers.size(); ++caller) {
    callers[caller] = std::jthread([&gpu, caller] {
      const DrawList first = lower(randomScene(caller), {});
      const DrawList second = lower(randomScene(caller + 10), {});
      const auto pendingFirst = gpu->submit(first, {});
      const auto abandoned = gpu->submit(first, {});
      EXPECT_EQ(digest(gpu->submit(second, {})->wait().view()), digest(CpuLane().draw(second).view()));
      EXPECT_EQ(digest(pendingFirst->wait().view()), digest(CpuLane().draw(first).view()));
    });
  }
}

TEST_F(Gpu, LetsAFrameOutliveItsLane) {
  const Frame frame = open(options())->draw(lower(sceneOf(3, 3, "#123456", ""), {}));
  EXPECT_THAT(pixelAt(frame, 2, 2), testing::ElementsAre(0x12, 0x34, 0x56, 255));
}

TEST_F(Gpu, SaysWhyItDidNotOpen) {
  for (const auto& [fault, status] : {std::pair{GpuFault::NoLoader, GpuStatus::NoLoader},
                                      std::pair{GpuFault::NoDevice, GpuStatus::NoDevice},
                                      std::pair{GpuFault::WrongPixels, GpuStatus::FailedAdmission}}) {
    GpuOptions faulty = options();
    faulty.fault = fault;
    const GpuLane lane = openGpuLane(faulty);
    EXPECT_EQ(lane.probe.status, status);
    EXPECT_FALSE(lane.renderer);
    EXPECT_NE(lane.probe.detail, "");
  }
}

TEST_F(Gpu, SaysWhyAFrameFailed) {
  const DrawList list = lower(randomScene(1), {});
  for (const auto& [fault, words] :
       {std::pair{GpuFault::DeviceLost, "was lost"}, std::pair{GpuFault::OutOfMemory, "out of memory"}}) {
    GpuOptions faulty = options();
    faulty.fault = fault;
    const auto gpu = open(faulty);
    EXPECT_THAT([&] { gpu->draw(list); }, FailsWith(ErrorCode::LaneUnavailable, words));
  }
}

TEST_F(Gpu, StopsAtADeadlineAsTheCpuLaneDoes) {
  const DrawList list = lower(randomScene(1), {});
  const Cancellation late{.deadline = Cancellation::Clock::now()};
  EXPECT_THAT([&] { open(options())->draw(list, late); }, FailsWith(ErrorCode::DeadlineExceeded, "deadline"));
  EXPECT_THAT([&] { CpuLane().draw(list, late); }, FailsWith(ErrorCode::DeadlineExceeded, "deadline"));
}

}  // namespace
}  // namespace karat::test
