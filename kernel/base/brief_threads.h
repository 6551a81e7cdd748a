// Threads that last for one loop. Each costs about 0.1 ms, where starting the pool costs 2 ms or more, so
// they suit a process that has only a few loops.
#pragma once

#include <atomic>

#include "kernel/base/thread_pool.h"

namespace karat {

class BriefThreads final : public ThreadPool {
 public:
  explicit BriefThreads(int threads) : threads_(threads), spare_(threads - 1) {}

  void share(size_t begin, size_t end, size_t grain,
             const std::function<void(size_t, size_t)>& body) override;

  // Whether no loop is under way.
  bool idle() const { return loops_ == 0; }

 private:
  struct Ranges;

  void work(Ranges& ranges);
  bool takeSpare();

  int threads_;
  std::atomic<int> spare_;  // loops that nest or overlap share these
  std::atomic<int> loops_ = 0;
};

}  // namespace karat
