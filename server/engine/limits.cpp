#include "server/engine/limits.h"

#include <algorithm>

#include "kernel/base/machine.h"

namespace karat {

ServerLimits ServerLimits::resolved() const {
  ServerLimits limits = *this;
  if (memoryBytes == 0) limits.memoryBytes = usableMemory();
  if (threads <= 0) limits.threads = usableCores();
  if (queue <= 0) limits.queue = 128 * limits.threads;
  return limits;
}

Error bodyOverLimit(size_t mostBodyBytes) {
  return {ErrorCode::OverLimit,
          fmt::format("the request is over this server's limit of {} MiB", mostBodyBytes >> 20)};
}

MemoryShares shareMemory(const ServerLimits& limits, int gpus) {
  constexpr size_t kMiB = size_t{1} << 20;
  const size_t whole = limits.memoryBytes;
  MemoryShares shares{.assetCache = whole / 8,
                      .fonts = std::min(whole / 32, 256 * kMiB),
                      .idleBuffers = std::min(whole / 16, 256 * kMiB),
                      .mostBodyBytes = std::min(whole / 8, kMostRequestBytes)};
  shares.transport = shares.mostBodyBytes / 2 * 3;
  const size_t slack = whole / 16;
  const size_t program = (32 + 2 * static_cast<size_t>(limits.threads)) * kMiB;
  const size_t drivers = static_cast<size_t>(gpus) * (160 * kMiB + shares.idleBuffers);
  const size_t left =
      whole - shares.assetCache - shares.fonts - shares.idleBuffers - shares.transport - slack;
  // A limit too small for its threads and drivers still serves small requests.
  shares.requests = std::max(left - std::min(left, program + drivers), whole / 8);
  return shares;
}

}  // namespace karat
