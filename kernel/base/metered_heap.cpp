// Makes every C++ allocation charge the current Allowance. Only programs link this: a library must leave its
// host's operator new alone.
#include <malloc.h>

#include <cstdlib>
#include <new>

#include "kernel/base/allowance.h"
#include "kernel/base/heap.h"

namespace {

// Both directions count malloc's own size, because the plain operator delete is told none.
template <typename Allocate>
void* allocateCharged(size_t bytes, Allocate allocate) {
  const bool metered = karat::currentAllowance() != nullptr;
  if (metered) karat::chargeMemory(bytes);
  void* memory = allocate();
  if (!memory) {
    karat::creditMemory(bytes);
    throw std::bad_alloc();
  }
  if (metered) karat::chargePadding(malloc_usable_size(memory) - bytes);
  return memory;
}

void freeCredited(void* memory) noexcept {
  if (karat::freeIfLarge(memory)) return;
  if (karat::currentAllowance()) karat::creditMemory(malloc_usable_size(memory));
  std::free(memory);
}

template <typename... Arguments>
void* newOrNull(Arguments... arguments) noexcept {
  try {
    return operator new(arguments...);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void* operator new(size_t bytes) {
  if (void* recycled = karat::allocateIfLarge(bytes)) return recycled;
  return allocateCharged(bytes, [&] { return std::malloc(bytes); });
}

void* operator new(size_t bytes, std::align_val_t alignment) {
  return allocateCharged(bytes, [&] { return memalign(static_cast<size_t>(alignment), bytes); });
}

void operator delete(void* memory) noexcept { freeCredited(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { freeCredited(memory); }

// The standard library's versions of the rest would call those above, but a sanitizer's would not.
void* operator new[](size_t bytes) { return operator new(bytes); }
void* operator new[](size_t bytes, std::align_val_t alignment) { return operator new(bytes, alignment); }
void* operator new(size_t bytes, const std::nothrow_t&) noexcept { return newOrNull(bytes); }
void* operator new[](size_t bytes, const std::nothrow_t&) noexcept { return newOrNull(bytes); }
void* operator new(size_t bytes, std::align_val_t alignment, const std::nothrow_t&) noexcept {
  return newOrNull(bytes, alignment);
}
void* operator new[](size_t bytes, std::align_val_t alignment, const std::nothrow_t&) noexcept {
  return newOrNull(bytes, alignment);
}
void operator delete(void* memory, size_t) noexcept { freeCredited(memory); }
void operator delete(void* memory, size_t, std::align_val_t) noexcept { freeCredited(memory); }
void operator delete(void* memory, const std::nothrow_t&) noexcept { freeCredited(memory); }
void operator delete[](void* memory) noexcept { freeCredited(memory); }
void operator delete[](void* memory, size_t) noexcept { freeCredited(memory); }
void operator delete[](void* memory, std::align_val_t) noexcept { freeCredited(memory); }
void operator delete[](void* memory, size_t, std::align_val_t) noexcept { freeCredited(memory); }
void operator delete[](void* memory, const std::nothrow_t&) noexcept { freeCredited(memory); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
