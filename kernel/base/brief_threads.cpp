#include "kernel/base/brief_threads.h"

#include <pthread.h>
#include <sched.h>

#include <array>
#include <system_error>
#include <thread>

namespace karat {
namespace {

// In a virtual machine Linux takes a sleeping core for a busy one, and so leaves a new thread waiting behind
// its maker for milliseconds. This sends it to any other core, and leaves it free to move on.
void moveToAnotherCore(pthread_t thread) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(sched_getcpu(), &others);
  pthread_setaffinity_np(thread, sizeof others, &others);
  pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}

}  // namespace

void BriefThreads::share(SharedLoop& loop) {
  ++loops_;
  work(loop);
  --spare_;
  --loops_;
}

// Each thread starts a few more while ranges are left, so that no one thread pays for them all.
void BriefThreads::work(SharedLoop& loop) {
  std::array<std::jthread, 3> helpers;
  size_t started = 0;
  loop.work([&] {
    for (size_t room = loop.room(); room > 0 && started < helpers.size() && takeSpare(); --room) {
      try {
        helpers[started] = std::jthread([&] { work(loop); });
        moveToAnotherCore(helpers[started++].native_handle());
      } catch (const std::system_error&) {
        // The system has no thread to give, so that spare one is lost and the rest do the work.
      }
    }
  });
  // While it waits for its helpers, a loop inside theirs may have its core.
  ++spare_;
}

bool BriefThreads::takeSpare() {
  int spare = spare_;
  while (spare > 0 && !spare_.compare_exchange_weak(spare, spare - 1)) continue;
  return spare > 0;
}

}  // namespace karat
