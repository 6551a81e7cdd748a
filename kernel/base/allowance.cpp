#include "kernel/base/allowance.h"

#include <algorithm>
#include <exception>
#include <new>
#include <utility>

#include "kernel/base/scratch.h"

namespace karat {

// A thread's side of an allowance. Small amounts gather here, so that threads seldom touch the shared count.
class Meter {
 public:
  Allowance* allowance() const { return allowance_; }

  Allowance* enter(Allowance* allowance) {
    ++depth_;
    return switchTo(allowance);
  }

  void leave(Allowance* outer) {
    // No scratch is in use between a thread's jobs.
    if (--depth_ == 0 && std::exchange(scratchSpoilt_, false)) renewScratch();
    switchTo(outer);
  }

  void charge(size_t bytes) {
    if (!allowance_) return;
    if (bytes > kAbsurdBytes) bytes = kAbsurdBytes;
    gathered_ += static_cast<ptrdiff_t>(bytes);
    if (gathered_ < kBatchBytes && bytes < kLargeBytes) return;
    scratchSpoilt_ |= bytes >= kLargeBytes;
    const size_t overdraft = settle();
    // Small allocations happen where an exception would end the process, such as in destructors. They run on
    // credit until the next large one or the next checkpoint.
    if (overdraft == 0) return;
    if (bytes < kLargeBytes && (overdraft < kMostOverdraft || std::uncaught_exceptions() > 0)) return;
    credit(bytes);
    refuse();
  }

  void credit(size_t bytes) {
    if (!allowance_) return;
    gathered_ -= static_cast<ptrdiff_t>(bytes);
    if (gathered_ <= -kBatchBytes) flush();
  }

  void pad(size_t bytes) {
    if (allowance_) gathered_ += static_cast<ptrdiff_t>(bytes);
  }

  void check() {
    if (!allowance_) return;
    allowance_->cancellation_.throwIfFired();
    if (allowance_->refused_ || (allowance_->used() > allowance_->granted_ && settle() > 0)) refuse();
  }

 private:
  static constexpr ptrdiff_t kBatchBytes = 64 << 10;
  static constexpr size_t kLargeBytes = 256 << 10;
  static constexpr size_t kMostOverdraft = 4 << 20;
  // More than any machine has, and little enough that sums cannot overflow.
  static constexpr size_t kAbsurdBytes = size_t{1} << 50;

  Allowance* switchTo(Allowance* allowance) {
    if (allowance != allowance_) flush();
    return std::exchange(allowance_, allowance);
  }

  void flush() {
    if (gathered_ == 0) return;
    // Freeing what others allocated, such as a cache's entries, earns no room beyond the request's own.
    const ptrdiff_t change = std::exchange(gathered_, 0);
    ptrdiff_t used = allowance_->used_;
    while (!allowance_->used_.compare_exchange_weak(used, std::max<ptrdiff_t>(used + change, 0))) continue;
  }

  // Returns how much more is in use than could be granted.
  size_t settle() {
    flush();
    const size_t used = allowance_->used();
    const size_t granted = allowance_->granted_;
    if (used <= granted) return 0;
    Allowance& allowance = *allowance_;
    const AllowanceScope unmetered(nullptr);
    return allowance.grow(used) ? 0 : used - granted;
  }

  [[noreturn]] void refuse() {
    allowance_->refused_ = true;
    // The exception may leave some half written.
    scratchSpoilt_ = true;
    throw std::bad_alloc();
  }

  Allowance* allowance_ = nullptr;
  ptrdiff_t gathered_ = 0;
  int depth_ = 0;
  bool scratchSpoilt_ = false;
};

namespace {

constinit thread_local Meter meter;

}  // namespace

Allowance* currentAllowance() { return meter.allowance(); }

AllowanceScope::AllowanceScope(Allowance* allowance) : outer_(meter.enter(allowance)) {}

AllowanceScope::~AllowanceScope() { meter.leave(outer_); }

void checkpoint() { meter.check(); }

void chargeMemory(size_t bytes) { meter.charge(bytes); }

void chargePadding(size_t bytes) noexcept { meter.pad(bytes); }

void creditMemory(size_t bytes) noexcept { meter.credit(bytes); }

}  // namespace karat
