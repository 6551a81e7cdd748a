// The lane decision, over every kind of probe.
#include "server/engine/lane_choice.h"

#include <gtest/gtest.h>

namespace karat {
namespace {

using enum LaneChoice::Action;

GpuKnowledge probed(GpuStatus status, bool software = false) {
  GpuKnowledge gpu;
  gpu.probe =
      GpuProbe{.status = status, .detail = "the probe's words", .deviceName = "Card", .software = software};
  return gpu;
}

std::pair<LaneChoice::Action, v1::LaneReason> decide(v1::Lane wanted, const GpuKnowledge& gpu,
                                                     double savingMs, double forgoneMs = 0) {
  const LaneChoice choice = chooseLane(wanted, gpu, savingMs, forgoneMs, {.gpuMsToOpen = 400});
  return {choice.action, choice.reason};
}

TEST(LaneChoice, ANamedLaneIsTakenWhateverItCosts) {
  EXPECT_EQ(decide(v1::CPU, {}, 1e6), std::pair(DrawOnCpu, v1::REQUESTED));
  EXPECT_EQ(decide(v1::CPU, probed(GpuStatus::Admitted), 1e6), std::pair(DrawOnCpu, v1::REQUESTED));
  EXPECT_EQ(decide(v1::GPU, probed(GpuStatus::Admitted, true), -1e6), std::pair(DrawOnGpu, v1::REQUESTED));
}

TEST(LaneChoice, AutoTakesTheFasterLaneOnceHardwareIsOpen) {
  EXPECT_EQ(decide(v1::AUTO, probed(GpuStatus::Admitted), 0.1), std::pair(DrawOnGpu, v1::FASTER));
  EXPECT_EQ(decide(v1::AUTO, probed(GpuStatus::Admitted), -0.1), std::pair(DrawOnCpu, v1::FASTER));
}

TEST(LaneChoice, AutoNeverTakesSoftwareVulkan) {
  EXPECT_EQ(decide(v1::AUTO, probed(GpuStatus::NoDevice, true), 1e6).second, v1::SOFTWARE_DEVICE);
  EXPECT_EQ(decide(v1::AUTO, probed(GpuStatus::Admitted, true), 1e6),
            std::pair(DrawOnCpu, v1::SOFTWARE_DEVICE));
}

TEST(LaneChoice, AutoOpensADeviceOnlyWhenTheWorkRepaysIt) {
  EXPECT_EQ(decide(v1::AUTO, {}, 399), std::pair(DrawOnCpu, v1::SMALL_JOB));
  EXPECT_EQ(decide(v1::AUTO, {}, 401).first, OpenHardware);
  EXPECT_EQ(decide(v1::AUTO, {}, 2, 399).first, OpenHardware);
  EXPECT_EQ(decide(v1::AUTO, {}, -1, 1000).first, DrawOnCpu);
}

TEST(LaneChoice, OnlyAutoFallsBack) {
  GpuKnowledge lost = probed(GpuStatus::Admitted);
  lost.lost = true;
  for (auto [gpu, reason] : {std::pair(probed(GpuStatus::NoLoader), v1::NO_LOADER),
                             std::pair(probed(GpuStatus::NoDevice), v1::NO_DEVICE),
                             std::pair(probed(GpuStatus::FailedAdmission), v1::FAILED_ADMISSION),
                             std::pair(lost, v1::DEVICE_LOST)}) {
    gpu.softwareTried = true;
    EXPECT_EQ(decide(v1::AUTO, gpu, 1e6), std::pair(DrawOnCpu, reason));
    EXPECT_EQ(decide(v1::GPU, gpu, 1e6), std::pair(Refuse, reason));
  }
}

TEST(LaneChoice, DemandingTheGpuLooksForSoftwareToo) {
  EXPECT_EQ(decide(v1::GPU, {}, 0).first, OpenAnyDevice);
  EXPECT_EQ(decide(v1::GPU, probed(GpuStatus::NoDevice), 0).first, OpenAnyDevice);
}

TEST(CostModel, FavoursTheCpuForThumbnailsAndTheGpuForHeavyFrames) {
  const CostModel costs;
  const FrameWork heavy{.framePixels = 3840ULL * 2160, .shadedPixels = 100'000'000};
  EXPECT_LT(costs.gpuSavingMs({.framePixels = 64ULL * 64, .shadedPixels = 2000}, 1), 0);
  EXPECT_GT(costs.gpuSavingMs(heavy, 8), 0);
  // One large picture takes longer to send than to draw.
  EXPECT_LT(costs.gpuSavingMs({2'000'000, 2'000'000, 1, 1, 32'000'000, 8'000'000}, 8), 0);
  EXPECT_GT(costs.gpuSavingMs(heavy, 1), costs.gpuSavingMs(heavy, 8));
}

}  // namespace
}  // namespace karat
