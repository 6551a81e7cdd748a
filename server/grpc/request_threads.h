// The threads that do requests' work, so that gRPC's own stay free for the network and for health checks.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "kernel/base/parallel.h"

namespace karat {

// Runs as many jobs at once as it has threads, oldest first. All share one Workers of that size, so a lone
// large frame gets every core, and many small ones get a core each.
class RequestThreads {
 public:
  // 0 takes one for each core.
  explicit RequestThreads(int threads);

  int count() const { return workers_.count(); }

  // Never blocks. The job must not throw. Jobs still waiting at destruction are run first.
  void post(std::function<void()> job);

 private:
  void serve(const std::stop_token& stop);

  Workers workers_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> jobs_;
  std::vector<std::jthread> threads_;  // last, so that they end before the rest goes
};

}  // namespace karat
