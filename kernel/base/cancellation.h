// Lets a caller stop work that is under way.
#pragma once

#include <chrono>
#include <stop_token>

#include "kernel/base/error.h"

namespace karat {

// The default never fires.
struct Cancellation {
  using Clock = std::chrono::steady_clock;

  std::stop_token stop;
  Clock::time_point deadline = Clock::time_point::max();

  // Long loops call this between bounded pieces of work.
  void throwIfFired() const {
    if (stop.stop_requested()) fail(ErrorCode::Cancelled, "the request was cancelled");
    if (deadline != Clock::time_point::max() && Clock::now() >= deadline) {
      fail(ErrorCode::DeadlineExceeded, "the request's deadline passed");
    }
  }
};

}  // namespace karat
