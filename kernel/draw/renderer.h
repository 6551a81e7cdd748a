// The seam between a DrawList and whatever turns it into pixels.
#pragma once

#include <memory>

#include "kernel/base/cancellation.h"
#include "kernel/draw/tallies.h"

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

  // With a rule, a lane that has a quicker way than the scan's own also tallies an Rgba8 frame.
  virtual TalliedFrame drawAndTally(const DrawList& list, const std::optional<InkRule>& /*rule*/,
                                    const Cancellation& cancellation) {
    return {draw(list, cancellation)};
  }
};

}  // namespace karat
