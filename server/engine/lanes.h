// The lanes of one Engine: acts on chooseLane, opens the GPU when it says so, and falls back.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "kernel/cpu/cpu_lane.h"
#include "kernel/draw/draw_list.h"
#include "server/engine/engine.h"

namespace karat {

struct DrawnFrame {
  Frame frame;
  v1::Lane lane = v1::CPU;
  v1::LaneReason reason = v1::REQUESTED;
  std::string detail;
};

// Any number of threads may call at once.
class Lanes {
 public:
  explicit Lanes(EngineOptions options)
      : options_(std::move(options)), cpu_(std::min(size_t{1} << 24, options_.limits.memoryBytes / 256)) {}

  // Opens the device that `wanted` would take for a large frame. Fails if that is GPU and there is none.
  void prepare(v1::Lane wanted);

  DrawnFrame draw(const DrawList& list, v1::Lane wanted, const Cancellation& cancellation);

  int hardwareGpus();

  // Fills in the lanes, the devices and the GPU's problem.
  void describe(v1::InfoReply& info);

 private:
  struct Gpu {
    GpuKnowledge known;
    std::shared_ptr<Renderer> renderer;  // frames in flight keep a lost device alive
  };

  v1::Lane resolve(v1::Lane wanted) const;
  Gpu currentGpu();
  void open(bool acceptSoftware);
  void forgetLostGpu();
  // Opens devices until the choice is to draw, and throws if it is to refuse.
  std::pair<LaneChoice, Gpu> settle(v1::Lane wanted, double savingMs);

  const EngineOptions options_;
  CpuLane cpu_;
  std::atomic<double> forgoneMs_ = 0;
  // Opening takes long, so it has a lock of its own, and frames for the CPU never wait for it.
  std::mutex opening_;
  std::mutex gpuMutex_;
  Gpu gpu_;
};

}  // namespace karat
