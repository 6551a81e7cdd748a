// What one request may spend, in memory and in time. It belongs to the threads that work for the request, so
// no function has to pass it on: Buffer and, in the karat program, operator new charge it before they
// allocate. On a thread without one, nothing here has any effect.
#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

#include "kernel/base/cancellation.h"

namespace karat {

class Allowance {
 public:
  explicit Allowance(Cancellation cancellation) : cancellation_(std::move(cancellation)) {}
  virtual ~Allowance() = default;

  const Cancellation& cancellation() const { return cancellation_; }

 protected:
  // Called from any thread, and unmetered. Either raises granted_ to `bytes` or more, or returns false.
  virtual bool grow(size_t bytes) = 0;

  size_t used() const { return static_cast<size_t>(used_.load()); }
  // Whether an allocation has failed. Whatever became of that exception, the result cannot be trusted.
  bool refused() const { return refused_; }

  std::atomic<size_t> granted_ = 0;

 private:
  friend class Meter;

  const Cancellation cancellation_;
  std::atomic<ptrdiff_t> used_ = 0;
  std::atomic<bool> refused_ = false;
};

// Null outside a request.
Allowance* currentAllowance();

// While it lasts, this thread spends from `allowance`. Null leaves it unmetered.
class AllowanceScope {
 public:
  explicit AllowanceScope(Allowance* allowance);
  ~AllowanceScope();
  AllowanceScope(const AllowanceScope&) = delete;
  AllowanceScope& operator=(const AllowanceScope&) = delete;

 private:
  Allowance* outer_;
};

// Throws if the request has been cancelled, is late, or has overdrawn its memory.
void checkpoint();

// Call it before allocating. Throws std::bad_alloc if there is no room. Whatever is not credited is given
// back when the request ends.
void chargeMemory(size_t bytes);
void creditMemory(size_t bytes) noexcept;
// For the little by which an allocation turned out larger than it was charged.
void chargePadding(size_t bytes) noexcept;

// Stands for memory that a C library allocates by itself.
class MemoryCharge {
 public:
  explicit MemoryCharge(size_t bytes) : bytes_(bytes) { chargeMemory(bytes); }
  ~MemoryCharge() { creditMemory(bytes_); }
  MemoryCharge(const MemoryCharge&) = delete;
  MemoryCharge& operator=(const MemoryCharge&) = delete;

 private:
  size_t bytes_;
};

}  // namespace karat
