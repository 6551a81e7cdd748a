#include "server/engine/lane_choice.h"

#include <algorithm>
#include <cmath>

namespace karat {
namespace {

using Action = LaneChoice::Action;

// Why a probed device cannot draw, or nothing if it can.
std::optional<LaneChoice> obstacle(const GpuProbe& probe, bool lost, Action otherwise) {
  switch (probe.status) {
    case GpuStatus::NoLoader:
      return LaneChoice{otherwise, v1::NO_LOADER, probe.detail};
    case GpuStatus::NoDevice:
      return LaneChoice{otherwise, probe.software ? v1::SOFTWARE_DEVICE : v1::NO_DEVICE, probe.detail};
    case GpuStatus::FailedAdmission:
      return LaneChoice{otherwise, v1::FAILED_ADMISSION, probe.detail};
    case GpuStatus::Admitted:
      break;
  }
  if (lost) return LaneChoice{otherwise, v1::DEVICE_LOST, fmt::format("{} was lost", probe.deviceName)};
  return std::nullopt;
}

LaneChoice demandGpu(const GpuKnowledge& gpu) {
  if (!gpu.probe || (gpu.probe->status != GpuStatus::Admitted && !gpu.softwareTried))
    return {Action::OpenAnyDevice};
  return obstacle(*gpu.probe, gpu.lost, Action::Refuse)
      .value_or(LaneChoice{Action::DrawOnGpu, v1::REQUESTED, "the GPU lane was asked for"});
}

}  // namespace

double CostModel::gpuSavingMs(const FrameWork& work, int threads) const {
  constexpr double kMsPerNs = 1e-6;
  // Threads take this long to wake, and sixteen draw about eleven times as fast as one.
  constexpr double kWakingNs = 100'000;
  const double speedUp = threads / std::sqrt(std::sqrt(std::sqrt(threads)));
  const auto shared = [&](double ns) { return std::min(ns, kWakingNs + ns / speedUp); };
  const double gpuNs =
      shared(stagingNsPerByte * work.uploadedBytes) + uploadNsPerByte * work.uploadedBytes +
      std::max(gpuNsPerShadedPixel * work.shadedPixels, returnNsPerByte * work.returnedBytes);
  return (shared(cpuNs(work)) - gpuNs) * kMsPerNs - gpuMsPerFrame - gpuMsPerPass * work.passes;
}

LaneChoice chooseLane(v1::Lane wanted, const GpuKnowledge& gpu, double savingMs, double forgoneMs,
                      const CostModel& costs) {
  if (wanted == v1::CPU) return {Action::DrawOnCpu, v1::REQUESTED, "the CPU lane was asked for"};
  if (wanted == v1::GPU) return demandGpu(gpu);

  if (!gpu.probe) {
    if (savingMs > 0 && savingMs + forgoneMs > costs.gpuMsToOpen) return {Action::OpenHardware};
    return {Action::DrawOnCpu, v1::SMALL_JOB, "the job is too small to repay opening a GPU"};
  }
  if (const auto fallback = obstacle(*gpu.probe, gpu.lost, Action::DrawOnCpu)) return *fallback;
  if (gpu.probe->software) {
    return {Action::DrawOnCpu, v1::SOFTWARE_DEVICE,
            fmt::format("{} is software Vulkan, which is slower than the CPU lane", gpu.probe->deviceName)};
  }
  if (savingMs > 0) return {Action::DrawOnGpu, v1::FASTER, "the GPU is faster for this frame"};
  return {Action::DrawOnCpu, v1::FASTER, "the CPU is faster for this frame"};
}

}  // namespace karat
