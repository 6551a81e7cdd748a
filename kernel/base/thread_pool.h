// Threads that share a loop. startThreadPool is the one place where Karat meets oneTBB.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>

namespace karat {

// Deals out [begin, end) in ranges that get shorter toward the end, so that threads finish together.
class SharedLoop {
 public:
  using Body = std::function<void(size_t begin, size_t end)>;

  // `body` must not throw.
  SharedLoop(size_t begin, size_t end, size_t grain, size_t threads, const Body& body)
      : next_(begin), end_(end), grain_(std::max<size_t>(grain, 1)), threads_(threads), body_(body) {}

  // How many more threads could have a range.
  size_t room() const { return std::min((end_ - next_ + grain_ - 1) / grain_, threads_); }

  // Calls the body on ranges until none is left. `taken` is called before each.
  template <typename Taken>
  void work(Taken taken) {
    constexpr size_t kRangesForEach = 4;
    for (size_t begin = next_; begin < end_;) {
      const size_t end =
          std::min(begin + std::max((end_ - begin) / (kRangesForEach * threads_), grain_), end_);
      if (!next_.compare_exchange_weak(begin, end)) continue;
      taken();
      body_(begin, end);
      begin = next_;
    }
  }

 private:
  std::atomic<size_t> next_;
  size_t end_;
  size_t grain_;
  size_t threads_;
  const Body& body_;
};

class ThreadPool {
 public:
  virtual ~ThreadPool() = default;

  // Returns when the loop is done. The calling thread takes part.
  virtual void share(SharedLoop& loop) = 0;
};

std::unique_ptr<ThreadPool> startThreadPool(int threads);

}  // namespace karat
