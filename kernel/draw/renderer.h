// The seam between a DrawList and whatever turns it into pixels.
#pragma once

#include <memory>

#include "kernel/base/cancellation.h"
#include "kernel/draw/frame.h"

namespace karat {

struct DrawList;

// A frame in flight. It owns its working buffers; dropping it abandons the frame.
class PendingFrame {
 public:
  virtual ~PendingFrame() = default;
  // Call it once. Returns the target of the list's last pass.
  virtual Frame wait() = 0;
};

// A lane. Any number of threads may submit at once. A lane that breaks down throws LaneUnavailable.
class Renderer {
 public:
  virtual ~Renderer() = default;
  // The list and the lane must outlive the pending frame.
  virtual std::unique_ptr<PendingFrame> submit(const DrawList& list, const Cancellation& cancellation) = 0;

  Frame draw(const DrawList& list, const Cancellation& cancellation = {}) {
    return submit(list, cancellation)->wait();
  }
};

}  // namespace karat
