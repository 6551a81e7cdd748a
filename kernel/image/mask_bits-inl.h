// Looks at unaligned bytes, with results that do not depend on the width of a vector.
#if defined(KARAT_KERNEL_IMAGE_MASK_BITS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_IMAGE_MASK_BITS_INL_H_
#undef KARAT_KERNEL_IMAGE_MASK_BITS_INL_H_
#else
#define KARAT_KERNEL_IMAGE_MASK_BITS_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

template <typename T>
HWY_INLINE T loadAt(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// Bit i says whether the i-th T at `a` equals that at `b`. Neither need be aligned.
template <typename T, size_t kCount>
HWY_INLINE uint64_t equalBits(const uint8_t* a, const uint8_t* b) {
  uint64_t all = 0;
#if HWY_TARGET == HWY_SCALAR
  for (size_t i = 0; i < kCount; ++i)
    all |= uint64_t{std::memcmp(a + i * sizeof(T), b + i * sizeof(T), sizeof(T)) == 0} << i;
#else
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<T, kCount> d;
  const hn::Repartition<uint8_t, decltype(d)> bytes;
#pragma GCC unroll 16
  for (size_t i = 0; i < kCount; i += hn::Lanes(d)) {
    const auto equal = hn::Eq(hn::BitCast(d, hn::LoadU(bytes, a + i * sizeof(T))),
                              hn::BitCast(d, hn::LoadU(bytes, b + i * sizeof(T))));
    uint64_t bits = 0;
    hn::StoreMaskBits(d, equal, reinterpret_cast<uint8_t*>(&bits));
    all |= bits << i;
  }
#endif
  return all;
}

// Bit i says whether pixel `left` + i of a row of RGBA8 differs from the one before it. The first does.
// `left` is a multiple of 64, and within the row.
HWY_INLINE uint64_t changedPixels(const uint8_t* row, size_t width, size_t left) {
  const auto from = [row](size_t x)
                        HWY_ATTR { return ~equalBits<uint32_t, 64>(row + 4 * x, row + 4 * x - 4); };
  if (width > 64) {
    if (left == 0) return from(1) << 1 | 1;
    const size_t x = std::min(left, width - 64);
    return from(x) >> (left - x);
  }
  uint64_t bits = 1;
  for (size_t x = 1; x < width; ++x)
    bits |= uint64_t{loadAt<uint32_t>(row + 4 * x) != loadAt<uint32_t>(row + 4 * x - 4)} << x;
  return bits;
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
