// Large uninitialised arrays whose memory is recycled. First touching a fresh frame's pages costs more than
// drawing it, so freed blocks wait in a bounded pool for the next request.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace karat {

// Rounds up to one of four sizes an octave, so that similar requests share blocks and little is wasted.
size_t recycledCapacity(size_t bytes);

// Aligned to a cache line. Returns to the pool when its last owner lets go.
std::shared_ptr<void> allocateRecycled(size_t bytes);

template <typename T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(size_t size) : Buffer(allocateRecycled(size * sizeof(T)), size) {}
  // Adopts memory from elsewhere, such as a mapped GPU buffer.
  Buffer(std::shared_ptr<void> memory, size_t size) : memory_(std::move(memory)), size_(size) {}

  Buffer(Buffer&& other) noexcept : memory_(std::move(other.memory_)), size_(std::exchange(other.size_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    memory_ = std::move(other.memory_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return static_cast<T*>(memory_.get()); }
  const T* data() const { return static_cast<const T*>(memory_.get()); }
  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }

 private:
  std::shared_ptr<void> memory_;
  size_t size_ = 0;
};

}  // namespace karat
