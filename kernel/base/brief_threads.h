// Threads that last for one loop. Each costs about 0.1 ms, where starting the pool costs 2 ms or more, so
// they suit a process that has only a few loops.
#pragma once

#include <atomic>

#include "kernel/base/thread_pool.h"

namespace karat {

class BriefThreads final : public ThreadPool {
 public:
  explicit BriefThreads(int threads) : spare_(threads - 1) {}

  void share(SharedLoop& loop) override;

  // Whether no loop is under way.
  bool idle() const { return loops_ == 0; }

 private:
  void work(SharedLoop& loop);
  bool takeSpare();

  std::atomic<int> spare_;  // loops that nest or overlap share these
  std::atomic<int> loops_ = 0;
};

}  // namespace karat
