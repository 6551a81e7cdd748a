// The GPUs of one Engine: opens them, gives each frame to the least busy, and probes a lost one again.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "kernel/gpu/gpu_lane.h"
#include "server/engine/lane_choice.h"

namespace karat {

// Any number of threads may call at once.
class Gpus {
 public:
  using Opener = std::function<GpuLane(const GpuOptions&)>;

  Gpus(Opener opener, GpuOptions options, std::chrono::milliseconds reprobeAfter)
      : opener_(std::move(opener)), options_(std::move(options)), reprobeAfter_(reprobeAfter) {}

  // Opens the best device, unless such a search has been made.
  void openFirst(bool acceptSoftware);
  // Opens the others of its class. Without this call they are opened when frames begin to overlap.
  void openPeers();

  // These three never wait for a device. Each starts a probe in the background if one is due.
  GpuKnowledge knowledge();
  std::vector<GpuProbe> working();
  int hardwareCount();

  // Throws GpuError. A device that is lost takes no more frames until it has been admitted again.
  TalliedFrame draw(const DrawList& list, const std::optional<InkRule>& rule,
                    const Cancellation& cancellation);

 private:
  using Clock = Cancellation::Clock;

  struct Slot {
    size_t device = 0;
    GpuProbe probe;
    std::shared_ptr<Renderer> renderer;  // null if it is not working; frames in flight keep a lost one alive
    int frames = 0;
    bool tried = false;
    int setbacks = 0;  // losses and failed probes since it last drew a frame
    Clock::time_point due = Clock::time_point::max();
  };

  void probe(Slot& slot);
  // With `mutex_` held.
  void setBack(Slot& slot) const;
  void startDueProbe();

  const Opener opener_;
  const GpuOptions options_;
  const std::chrono::milliseconds reprobeAfter_;

  // Opening takes long, so it has a lock of its own, and no frame waits for it that could be drawn without.
  std::mutex opening_;
  std::mutex mutex_;
  GpuKnowledge first_;  // what openFirst found
  std::deque<Slot> slots_;
  bool probing_ = false;
  std::jthread prober_;  // last, so that it ends before the rest goes
};

}  // namespace karat
