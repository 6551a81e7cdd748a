// The lanes of one Engine: acts on chooseLane, opens the GPU when it says so, and falls back.
#pragma once

#include <atomic>

#include "kernel/cpu/cpu_lane.h"
#include "kernel/draw/draw_list.h"
#include "server/engine/engine.h"
#include "server/engine/gpus.h"

namespace karat {

struct DrawnFrame : TalliedFrame {
  v1::Lane lane = v1::CPU;
  v1::LaneReason reason = v1::REQUESTED;
  std::string detail;
};

// Any number of threads may call at once.
class Lanes {
 public:
  // Takes resolved limits.
  explicit Lanes(const EngineOptions& options);

  // Opens the devices that `wanted` would take for a large frame. Fails if that is GPU and there is none.
  void prepare(v1::Lane wanted);

  DrawnFrame draw(const DrawList& list, v1::Lane wanted, const std::optional<InkRule>& rule,
                  const Cancellation& cancellation);

  int hardwareGpus() { return gpus_.hardwareCount(); }

  // Fills in the lanes, the devices and the GPU's problem. A server lists a software device without opening
  // it, because that takes much memory and AUTO would never use it.
  void describe(v1::InfoReply& info, bool opensSoftware);

 private:
  v1::Lane resolve(v1::Lane wanted) const;
  // Opens devices until the choice is to draw, and throws if it is to refuse.
  LaneChoice settle(v1::Lane wanted, double savingMs);

  const v1::Lane lane_;
  const CostModel costs_;
  CpuLane cpu_;
  Gpus gpus_;
  std::atomic<double> forgoneMs_ = 0;
};

}  // namespace karat
