// Loops that threads share.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace karat {

// Calls body(begin, end) on disjoint ranges that together cover [0, count), and returns when all are done.
// Work of at most `grain` stays on the calling thread, and never starts the thread pool. Loops may nest. If
// a call throws, the rest are skipped and the exception reaches the caller. Every call works within the
// caller's Allowance.
void parallelFor(size_t count, size_t grain, const std::function<void(size_t begin, size_t end)>& body);

// How many threads a parallelFor made here may use.
int threadCount();

// A set of threads for the parallel loops inside run(). Several callers may share one.
class Workers {
 public:
  enum class Start {
    ForFirstLoop,
    // For a process that may be over in less time than the pool takes to start. Its first loops stay on the
    // calling thread if they are short, and otherwise get threads of their own.
    OnceRepaid,
  };

  // 0 takes one for each core that the process may use, within its cgroup's quota.
  explicit Workers(int threads = 0, Start start = Start::ForFirstLoop);
  ~Workers();

  int count() const { return count_; }
  void run(const std::function<void()>& work);
  // Takes over the loops that remain in the run() that this thread is in, which may be another set's.
  void takeOver();

 private:
  friend void parallelFor(size_t, size_t, const std::function<void(size_t, size_t)>&);
  struct Arena;

  int count_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace karat
