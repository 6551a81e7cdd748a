// The SIMD lane: DrawList -> Frame on the threads of the current Workers.
#pragma once

#include "kernel/draw/renderer.h"

namespace karat {

class CpuLane final : public Renderer {
 public:
  std::unique_ptr<PendingFrame> submit(const DrawList& list, const Cancellation& cancellation) override;
};

}  // namespace karat
