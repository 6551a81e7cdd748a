#include "kernel/base/buffer.h"

#include <malloc.h>
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <deque>
#include <map>
#include <mutex>
#include <new>

#include "kernel/base/allowance.h"
#include "kernel/base/heap.h"

namespace karat {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = size_t{2} << 20;
// Below this, malloc recycles well by itself.
constexpr size_t kSmallBytes = size_t{64} << 10;

std::atomic<size_t> smallestPooled = kSmallBytes;
std::atomic<size_t> mostIdleBytes = size_t{256} << 20;

class BlockPool {
 public:
  void* take(size_t capacity) {
    if (capacity >= smallestPooled) {
      const std::lock_guard lock(mutex_);
      const auto found = std::ranges::find(idle_, capacity, &Block::capacity);
      if (found != idle_.end()) {
        void* memory = found->memory;
        idleBytes_ -= capacity;
        idle_.erase(found);
        return memory;
      }
    }
    void* memory = memalign(capacity >= kHugePage ? kHugePage : kCacheLine, capacity);
    if (!memory) throw std::bad_alloc();
    // Huge pages make the first touch several times cheaper. A kernel that declines loses only speed.
    if (capacity >= kHugePage) madvise(memory, capacity, MADV_HUGEPAGE);
    return memory;
  }

  void give(void* memory, size_t capacity) {
    if (capacity < smallestPooled || capacity > mostIdleBytes) return std::free(memory);
    // The list's own growth must not be refused, since this runs in destructors.
    const AllowanceScope unmetered(nullptr);
    ASAN_POISON_MEMORY_REGION(memory, capacity);
    const std::lock_guard lock(mutex_);
    idle_.push_front({memory, capacity, Clock::now()});
    idleBytes_ += capacity;
    while (idleBytes_ > mostIdleBytes) freeOldest();
  }

  void freeIdleFor(std::chrono::seconds age) {
    const std::lock_guard lock(mutex_);
    while (!idle_.empty() && Clock::now() - idle_.back().since >= age) freeOldest();
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct Block {
    void* memory;
    size_t capacity;
    Clock::time_point since;
  };

  void freeOldest() {
    idleBytes_ -= idle_.back().capacity;
    std::free(idle_.back().memory);
    idle_.pop_back();
  }

  std::mutex mutex_;
  std::deque<Block> idle_;  // most recently used first
  size_t idleBytes_ = 0;
};

BlockPool& blockPool() {
  // Never destroyed: buffers in other static objects may be released after it would be.
  static auto& pool = *new BlockPool;
  return pool;
}

// The blocks that operator new has taken from the pool.
struct LentBlocks {
  std::mutex mutex;
  std::map<void*, std::shared_ptr<void>> owners;
};

// Null until the heap is kept tight, and then never destroyed.
std::atomic<LentBlocks*> lentBlocks = nullptr;

}  // namespace

size_t recycledCapacity(size_t bytes) {
  if (bytes < kSmallBytes) return bytes;
  const size_t step = std::bit_floor(bytes) / 4;
  return (bytes + step - 1) / step * step;
}

std::shared_ptr<void> allocateRecycled(size_t bytes) {
  const size_t capacity = recycledCapacity(bytes);
  chargeMemory(capacity);
  void* memory = blockPool().take(capacity);
  ASAN_POISON_MEMORY_REGION(memory, capacity);
  ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
  return {memory, [capacity](void* block) {
            blockPool().give(block, capacity);
            creditMemory(capacity);
          }};
}

void limitIdleBuffers(size_t bytes) { mostIdleBytes = bytes; }

void freeBuffersIdleFor(std::chrono::seconds age) { blockPool().freeIdleFor(age); }

void keepHeapRoomy() {
  // Where glibc's own thresholds end up in a long run. Starting there saves mapping buffers twice.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  // What malloc holds can serve a block of any size, so fewer fresh pages are touched.
  smallestPooled = kHugePage;
}

void keepHeapTight(int threads) {
  smallestPooled = kSmallBytes;
  mallopt(M_ARENA_MAX, threads + 1);
  mallopt(M_MMAP_THRESHOLD, kHugePage);
  mallopt(M_TRIM_THRESHOLD, 2 * kHugePage);
  static auto& lent = *new LentBlocks;
  lentBlocks = &lent;
}

void* allocateIfLarge(size_t bytes) {
  LentBlocks* const lent = bytes < kHugePage || bytes > mostIdleBytes ? nullptr : lentBlocks.load();
  if (!lent) return nullptr;
  std::shared_ptr<void> block = allocateRecycled(bytes);
  void* const memory = block.get();
  // A charge might wait for other threads, which must not then wait for this lock.
  const AllowanceScope unmetered(nullptr);
  const std::lock_guard lock(lent->mutex);
  lent->owners.emplace(memory, std::move(block));
  return memory;
}

bool freeIfLarge(void* memory) noexcept {
  LentBlocks* const lent = reinterpret_cast<uintptr_t>(memory) % kHugePage != 0 ? nullptr : lentBlocks.load();
  if (!lent || !memory) return false;
  std::unique_lock lock(lent->mutex);
  const auto node = lent->owners.extract(memory);
  lock.unlock();
  return !node.empty();
}

void returnFreedMemory() { malloc_trim(0); }

}  // namespace karat
