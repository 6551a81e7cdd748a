// What happened to one request, for logs and metrics.
#pragma once

#include <array>
#include <chrono>
#include <optional>

#include "karat/v1/service.pb.h"

namespace karat {

enum class Stage { Queue, Parse, Lower, Draw, Scan, Compare, Encode };
inline constexpr std::array kStageNames{"queue", "parse", "lower", "draw", "scan", "compare", "encode"};

struct RequestTrace {
  std::array<double, kStageNames.size()> seconds{};  // by Stage; 0 for one that it did not reach
  std::optional<v1::Lane> lane;                      // if a frame was drawn
  v1::LaneReason laneReason = v1::REQUESTED;
  size_t peakBytes = 0;
  uint32_t frames = 0;  // that were drawn

  double& secondsIn(Stage stage) { return seconds[static_cast<size_t>(stage)]; }
};

// That of the request that this thread runs, or null.
RequestTrace* currentTrace();

// Adds its lifetime to the current trace.
class StageTimer {
 public:
  explicit StageTimer(Stage stage) : stage_(stage) {}
  ~StageTimer() {
    if (RequestTrace* trace = currentTrace()) {
      trace->secondsIn(stage_) += std::chrono::duration<double>(Clock::now() - start_).count();
    }
  }
  StageTimer(const StageTimer&) = delete;
  StageTimer& operator=(const StageTimer&) = delete;

 private:
  using Clock = std::chrono::steady_clock;

  Stage stage_;
  Clock::time_point start_ = Clock::now();
};

template <typename Work>
auto timed(Stage stage, Work work) {
  const StageTimer timer(stage);
  return work();
}

}  // namespace karat
