// The memory that a server's requests share. The last of it is kept for small requests, so that large ones
// can never lock a thumbnail out.
#pragma once

#include <cstddef>

namespace karat {

// Not thread-safe: Admission's lock guards it.
class MemoryBudget {
 public:
  // A request that holds no more than this is small.
  static constexpr size_t kSmallBytes = size_t{4} << 20;

  explicit MemoryBudget(size_t capacity) : capacity_(capacity), kept_(capacity / 8) {}

  size_t capacity() const { return capacity_; }
  size_t held() const { return held_; }
  // What one request can get on an idle server.
  size_t mostForOne() const { return capacity_ - kept_; }

  // Whether a request can go from holding `from` to holding `to`, and leave `aside` for others. One that has
  // not started leaves room for those that have.
  bool allows(size_t from, size_t to, bool started, size_t aside = 0) const {
    const size_t ceiling = to > kSmallBytes ? mostForOne() : capacity_ - (started ? 0 : kept_ / 2);
    return to <= from || held_ + (to - from) + aside <= ceiling;
  }

  void change(size_t from, size_t to) { held_ = held_ - from + to; }

 private:
  size_t capacity_;
  size_t kept_;
  size_t held_ = 0;
};

}  // namespace karat
