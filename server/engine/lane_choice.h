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
  uint64_t framePixels = 0;   // of all its targets
  uint64_t shadedPixels = 0;  // the sum of Pass::work
  uint64_t shapes = 0;
  uint64_t passes = 1;
  uint64_t uploadedBytes = 0;
  uint64_t returnedBytes = 0;
};

// Every constant that the choice rests on, fitted to the benchmark's workloads on an H200 and its host.
struct CostModel {
  // On one thread.
  double cpuNsPerFramePixel = 0.25;
  double cpuNsPerShadedPixel = 0.55;
  double cpuNsPerShape = 70;
  double stagingNsPerByte = 0.2;

  double gpuMsPerPass = 0.015;
  double gpuMsPerFrame = 0.055;
  double gpuNsPerShadedPixel = 0.008;
  double uploadNsPerByte = 0.05;
  double returnNsPerByte = 0.023;
  // Loading the driver, making the pipelines and drawing the admission probes.
  double gpuMsToOpen = 400;

  double cpuNs(const FrameWork& work) const {
    return cpuNsPerFramePixel * work.framePixels + cpuNsPerShadedPixel * work.shadedPixels +
           cpuNsPerShape * work.shapes;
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
