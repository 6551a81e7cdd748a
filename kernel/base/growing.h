// An array that is filled from the front. Unlike a vector it initialises nothing, lets a loop write ahead of
// its end, and takes recycled memory, so that growing again for each frame costs no fresh pages.
#pragma once

#include <algorithm>

#include "kernel/base/buffer.h"

namespace karat {

template <typename T>
class Growing {
 public:
  // Returns the end, beyond which there is then room for `count` values. Moving keeps only those before it.
  T* makeRoom(size_t count) {
    if (size_ + count > room_.size()) [[unlikely]]
      moveTo(std::max({size_ + count, 2 * room_.size(), kLeastBytes / sizeof(T)}));
    return room_.data() + size_;
  }
  // Takes in values that were written to that room.
  void advance(size_t count) { size_ += count; }

  void add(const T& value) {
    *makeRoom(1) = value;
    advance(1);
  }

  // Keeps its memory, unless that is a lot.
  void clear() {
    if (room_.size() * sizeof(T) > kMostKeptBytes) room_ = {};
    size_ = 0;
  }

  size_t size() const { return size_; }
  std::span<T> values() { return {room_.data(), size_}; }
  std::span<const T> values() const { return {room_.data(), size_}; }

 private:
  static constexpr size_t kLeastBytes = 4096;
  static constexpr size_t kMostKeptBytes = size_t{4} << 20;

  __attribute__((noinline)) void moveTo(size_t capacity) {
    Buffer<T> larger(capacity);
    std::copy_n(room_.data(), size_, larger.data());
    room_ = std::move(larger);
  }

  Buffer<T> room_;
  size_t size_ = 0;
};

}  // namespace karat
