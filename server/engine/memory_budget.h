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

  // Whether a request can go from holding `from` to holding `to`. A large one must leave `aside` for others.
  // A small one that has not started leaves room for those that have.
  bool allows(size_t from, size_t to, bool started, size_t aside = 0) const {
    if (to <= from) return true;
    const size_t all = held_ + (to - from);
    if (to <= kSmallBytes) return all <= capacity_ - (started ? 0 : kept_ / 2);
    return heldByLarge_ - ifLarge(from) + to + aside <= mostForOne() && all + aside <= capacity_ - kept_ / 8;
  }

  void change(size_t from, size_t to) {
    held_ = held_ - from + to;
    heldByLarge_ = heldByLarge_ - ifLarge(from) + ifLarge(to);
  }

 private:
  static size_t ifLarge(size_t bytes) { return bytes > kSmallBytes ? bytes : 0; }

  size_t capacity_;
  size_t kept_;
  size_t held_ = 0;
  size_t heldByLarge_ = 0;
};

}  // namespace karat
