// The SIMD lane: DrawList -> Frame on the threads of the current Workers.
#pragma once

#include "kernel/draw/renderer.h"

namespace karat {

class CpuLane final : public Renderer {
 public:
  // A frame whose bins would hold more entries than this is drawn a region at a time.
  explicit CpuLane(size_t mostBinEntries = size_t{1} << 24) : mostBinEntries_(mostBinEntries) {}

  std::unique_ptr<PendingFrame> submit(const DrawList& list, const Cancellation& cancellation) override;

 private:
  size_t mostBinEntries_;
};

}  // namespace karat
