// Threads that come and go.
#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace karat {

// Each thread that ends joins the one that ended before it, so at most one lingers. The destructor waits for
// all.
class SpareThreads {
 public:
  SpareThreads() = default;
  ~SpareThreads() {
    while (true) {
      std::unique_lock lock(mutex_);
      closing_ = true;
      if (threads_.empty()) return;
      std::thread thread = std::move(threads_.front());
      threads_.pop_front();
      lock.unlock();
      thread.join();
    }
  }

  // Throws std::system_error if the system has no thread to give.
  void start(std::function<void()> work) {
    const std::lock_guard lock(mutex_);
    std::list<std::thread> fresh(1);
    fresh.front() = std::thread([this, self = fresh.begin(), work = std::move(work)] {
      work();
      retire(self);
    });
    threads_.splice(threads_.end(), fresh);
  }

 private:
  using Handle = std::list<std::thread>::iterator;

  void retire(Handle self) {
    std::unique_lock lock(mutex_);
    if (closing_) return;
    const std::optional<Handle> earlier = std::exchange(ended_, self);
    if (!earlier) return;
    std::thread thread = std::move(**earlier);
    threads_.erase(*earlier);
    lock.unlock();
    thread.join();
  }

  std::mutex mutex_;
  std::list<std::thread> threads_;
  std::optional<Handle> ended_;
  bool closing_ = false;
};

}  // namespace karat
