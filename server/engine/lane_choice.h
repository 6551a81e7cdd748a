// Which lane draws a frame, and why. The decision is a pure function, so every case is tested without a GPU.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "karat/v1/service.pb.h"
#include "kernel/gpu/gpu_lane.h"

namespace karat {

// The size of a lowered frame.
struct FrameWork {
  uint64_t framePixels = 0;
  uint64_t shadedPixels = 0;  // the sum of Pass::work
};

// Every constant that the choice rests on, fitted roughly to render_bench on an H100 and its host.
struct CostModel {
  // On one thread.
  double cpuNsPerFramePixel = 0.4;
  double cpuNsPerShadedPixel = 0.7;

  double gpuMsPerFrame = 0.15;
  double gpuNsPerFramePixel = 0.3;
  double gpuNsPerShadedPixel = 0.05;
  // Loading the driver, making the pipelines and drawing the admission probe.
  double gpuMsToOpen = 400;

  double cpuNs(const FrameWork& work) const {
    return cpuNsPerFramePixel * work.framePixels + cpuNsPerShadedPixel * work.shadedPixels;
  }
  // How much sooner an open GPU would finish. Negative where the CPU is faster.
  double gpuSavingMs(const FrameWork& work, int threads) const;
};

// What has been learnt about the GPU.
struct GpuKnowledge {
  std::optional<GpuProbe> probe;  // nothing until a device is looked for
  bool softwareTried = false;     // whether that search accepted software Vulkan
  bool lost = false;
};

struct LaneChoice {
  enum class Action {
    DrawOnCpu,
    DrawOnGpu,
    OpenHardware,  // and then ask again
    OpenAnyDevice,
    Refuse,  // the GPU was demanded, and there is none
  };
  Action action = Action::DrawOnCpu;
  v1::LaneReason reason = v1::REQUESTED;
  std::string detail;
};

// `savingMs` is what a GPU would save on this frame, and `forgoneMs` what it would have saved on earlier
// ones. A device is opened once their sum passes the cost of opening it, so that one small job never pays
// that cost and a long batch pays it early.
LaneChoice chooseLane(v1::Lane wanted, const GpuKnowledge& gpu, double savingMs, double forgoneMs,
                      const CostModel& costs);

}  // namespace karat
