#include "kernel/base/parallel.h"

#ifdef KARAT_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <utility>

#include "kernel/base/allowance.h"
#include "kernel/base/brief_threads.h"
#include "kernel/base/machine.h"
#include "kernel/base/thread_pool.h"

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

// ThreadSanitizer cannot see into the packaged oneTBB, so it is told what a loop orders: its start comes
// before each range, and each range before its end. Ranges stay unordered among themselves, as they are.
#ifdef KARAT_THREAD_SANITIZER
void publish(char& event) { __tsan_release(&event); }
void observe(char& event) { __tsan_acquire(&event); }
#else
void publish(char& /*event*/) {}
void observe(char& /*event*/) {}
#endif

// It catches for itself, so that no exception passes through oneTBB.
class Loop {
 public:
  Loop(Workers* workers, const std::function<void(size_t, size_t)>& body) : workers_(workers), body_(body) {
    publish(started_);
  }

  void run(size_t begin, size_t end) noexcept {
    observe(started_);
    try {
      if (!failed_) {
        const WorkersScope threads(workers_);
        const AllowanceScope spending(allowance_);
        checkpoint();
        body_(begin, end);
      }
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
    publish(finished_);
  }

  void finish() {
    observe(finished_);
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  Workers* workers_;
  Allowance* allowance_ = currentAllowance();
  const std::function<void(size_t, size_t)>& body_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  char started_ = 0;
  char finished_ = 0;
};

// Does the first of a loop on this thread, in steps that double, and returns how far it got. It gives up as
// soon as the rest looks long enough to repay a thread. A loop with only a step for each thread is not tried,
// since one step could be the whole job.
size_t runAlone(size_t count, size_t grain, size_t threads, const std::function<void(size_t, size_t)>& body) {
  constexpr std::chrono::microseconds kRepaying(800);
  size_t done = 0;
  if (count <= std::min<size_t>(threads, 16) * grain) return done;
  const auto began = std::chrono::steady_clock::now();
  for (bool quick = true; quick && done < count;) {
    const size_t begin = std::exchange(done, std::min(std::max(2 * done, grain), count));
    body(begin, done);
    // The first steps also pay for cold caches and fresh pages, so they say little about the rest.
    const auto taken = std::chrono::steady_clock::now() - began;
    quick = taken < kRepaying / 4 || taken * (count - done) < kRepaying * done;
  }
  return done;
}

}  // namespace

struct Workers::Arena {
  // Brief threads for this many loops cost about as much as the pool's start.
  static constexpr int kBriefLoops = 24;

  Arena(int count, Start start)
      : brief(count), briefLoopsLeft(start == Start::OnceRepaid ? kBriefLoops : 0) {}

  // Loops inside one that has brief threads share those, since the pool's would come on top.
  bool areBrief() const { return briefLoopsLeft > 0 || !brief.idle(); }

  ThreadPool& forLoop(int count) {
    if (areBrief()) {
      if (brief.idle()) --briefLoopsLeft;
      return brief;
    }
    std::call_once(started, [&] { pool = startThreadPool(count); });
    return *pool;
  }

  BriefThreads brief;
  std::atomic<int> briefLoopsLeft;
  std::once_flag started;
  std::unique_ptr<ThreadPool> pool;
};

Workers::Workers(int threads, Start start)
    : count_(threads > 0 ? threads : usableCores()), arena_(std::make_unique<Arena>(count_, start)) {}

Workers::~Workers() = default;

void Workers::run(const std::function<void()>& work) {
  const WorkersScope scope(this);
  work();
}

void Workers::takeOver() { currentWorkers = this; }

int threadCount() { return currentWorkers ? currentWorkers->count() : usableCores(); }

void parallelFor(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
  if (count == 0) return;
  checkpoint();
  if (count <= grain || threadCount() == 1) return body(0, count);

  static auto& everyCore = *new Workers;
  Workers* workers = currentWorkers ? currentWorkers : &everyCore;
  Workers::Arena& threads = *workers->arena_;
  const size_t done = threads.areBrief() ? runAlone(count, grain, workers->count(), body) : 0;
  if (done == count) return;
  Loop loop(workers, body);
  const SharedLoop::Body run = [&loop](size_t begin, size_t end) { loop.run(begin, end); };
  SharedLoop shared(done, count, grain, workers->count(), run);
  threads.forLoop(workers->count()).share(shared);
  loop.finish();
}

}  // namespace karat
