#include "kernel/base/thread_pool.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <optional>

#include "kernel/base/machine.h"

namespace karat {
namespace {

class ArenaPool final : public ThreadPool {
 public:
  explicit ArenaPool(int threads) : arena_(threads) {
    // Left alone, oneTBB starts no more threads than there are cores.
    if (threads > usableCores())
      oversubscription_.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }

  void share(SharedLoop& loop) override {
    arena_.execute([&] {
      // Isolation keeps a waiting thread from picking up an outer loop's task, which could need a lock or a
      // thread-local that the waiter holds. An isolated context likewise keeps a failure elsewhere from
      // cutting this loop short without an exception.
      tbb::this_task_arena::isolate([&] {
        tbb::task_group_context context(tbb::task_group_context::isolated);
        tbb::parallel_for(
            size_t{0}, loop.room(), [&loop](size_t) { loop.work([] {}); }, tbb::simple_partitioner(),
            context);
      });
    });
  }

 private:
  std::optional<tbb::global_control> oversubscription_;
  tbb::task_arena arena_;
};

}  // namespace

std::unique_ptr<ThreadPool> startThreadPool(int threads) { return std::make_unique<ArenaPool>(threads); }

}  // namespace karat
