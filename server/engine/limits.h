// What a server may use, and how its memory is shared out.
#pragma once

#include <chrono>
#include <cstddef>

#include "kernel/base/error.h"

namespace karat {

// Room for the most instances that a scene may have, with a value of every column for each.
inline constexpr size_t kMostRequestBytes = size_t{1536} << 20;
inline constexpr size_t kLeastServerMemory = size_t{128} << 20;
// No server has a lower limit for a request.
inline constexpr size_t kBytesThatAnyServerTakes = kLeastServerMemory / 8;

struct ServerLimits {
  // For the whole process. 0 takes the cgroup's limit.
  size_t memoryBytes = 0;
  // 0 takes one for each core that the cgroup allows.
  int threads = 0;
  // How many requests may be waiting or under way. 0 takes 128 for each thread.
  int queue = 0;
  // For a request that names none. It is also how long a reply waits to be read.
  std::chrono::milliseconds deadline{60'000};

  // With the defaults filled in.
  ServerLimits resolved() const;
};

// The parts of ServerLimits::memoryBytes. What they leave is for the program, its threads and malloc's slack.
struct MemoryShares {
  size_t assetCache = 0;   // at most
  size_t fonts = 0;        // that stay open between requests
  size_t idleBuffers = 0;  // freed blocks that wait to be used again
  size_t transport = 0;    // messages that gRPC is still receiving
  size_t requests = 0;     // charged by Admission

  size_t mostBodyBytes = 0;  // of one request
};

Error bodyOverLimit(size_t mostBodyBytes);

// For limits that are resolved. A GPU's driver takes host memory too.
MemoryShares shareMemory(const ServerLimits& limits, int gpus = 0);

}  // namespace karat
