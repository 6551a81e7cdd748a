#include "kernel/base/parallel.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <sched.h>

#include <mutex>
#include <optional>
#include <utility>

namespace karat {
namespace {

thread_local Workers* currentWorkers = nullptr;

class WorkersScope {
 public:
  explicit WorkersScope(Workers* workers) : outer_(std::exchange(currentWorkers, workers)) {}
  ~WorkersScope() { currentWorkers = outer_; }
  WorkersScope(const WorkersScope&) = delete;
  WorkersScope& operator=(const WorkersScope&) = delete;

 private:
  Workers* outer_;
};

// Asking oneTBB would load its topology plug-in, which takes longer than drawing a thumbnail.
int coreCount() {
  static const int count = [] {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  }();
  return count;
}

}  // namespace

struct Workers::Arena {
  std::once_flag started;
  std::optional<tbb::global_control> oversubscription;
  std::optional<tbb::task_arena> threads;

  tbb::task_arena& start(int count) {
    std::call_once(started, [&] {
      // Left alone, oneTBB starts no more threads than there are cores.
      if (count > coreCount()) oversubscription.emplace(tbb::global_control::max_allowed_parallelism, count);
      threads.emplace(count);
    });
    return *threads;
  }
};

Workers::Workers(int threads)
    : count_(threads > 0 ? threads : coreCount()), arena_(std::make_unique<Arena>()) {}

Workers::~Workers() = default;

void Workers::run(const std::function<void()>& work) {
  const WorkersScope scope(this);
  work();
}

int threadCount() { return currentWorkers ? currentWorkers->count() : coreCount(); }

void parallelFor(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
  if (count == 0) return;
  if (count <= grain || threadCount() == 1) return body(0, count);

  static auto& everyCore = *new Workers;
  Workers* workers = currentWorkers ? currentWorkers : &everyCore;
  workers->arena_->start(workers->count()).execute([&] {
    // Isolation keeps a waiting thread from picking up an outer loop's task, which could need a lock or a
    // thread-local that the waiter holds. An isolated context likewise keeps a failure elsewhere from
    // cutting this loop short without an exception.
    tbb::this_task_arena::isolate([&] {
      tbb::task_group_context context(tbb::task_group_context::isolated);
      tbb::parallel_for(
          tbb::blocked_range<size_t>(0, count, grain),
          [&](const tbb::blocked_range<size_t>& range) {
            const WorkersScope scope(workers);
            body(range.begin(), range.end());
          },
          context);
    });
  });
}

}  // namespace karat
