#include "kernel/base/brief_threads.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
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

struct BriefThreads::Ranges {
  std::atomic<size_t> next;
  size_t end;
  size_t length;
  const std::function<void(size_t, size_t)>& body;
};

void BriefThreads::share(size_t begin, size_t end, size_t grain,
                         const std::function<void(size_t, size_t)>& body) {
  constexpr size_t kRangesPerThread = 16;
  Ranges ranges{begin, end, std::max({(end - begin) / (kRangesPerThread * threads_), grain, size_t{1}}),
                body};
  ++loops_;
  work(ranges);
  --spare_;
  --loops_;
}

// Each thread starts a few more while ranges are left, so that no one thread pays for them all.
void BriefThreads::work(Ranges& ranges) {
  std::array<std::jthread, 3> helpers;
  size_t started = 0;
  for (size_t begin = 0; (begin = ranges.next.fetch_add(ranges.length)) < ranges.end;) {
    while (started < helpers.size() && ranges.next + started * ranges.length < ranges.end && takeSpare()) {
      try {
        helpers[started] = std::jthread([&] { work(ranges); });
        moveToAnotherCore(helpers[started++].native_handle());
      } catch (const std::system_error&) {
        // The system has no thread to give, so that spare one is lost and the rest do the work.
      }
    }
    ranges.body(begin, std::min(begin + ranges.length, ranges.end));
  }
  // While it waits for its helpers, a loop inside theirs may have its core.
  ++spare_;
}

bool BriefThreads::takeSpare() {
  int spare = spare_;
  while (spare > 0 && !spare_.compare_exchange_weak(spare, spare - 1)) continue;
  return spare > 0;
}

}  // namespace karat
