// Floats to integers in one instruction. Highway's own conversion spends four more on values that do not fit.
#if defined(KARAT_KERNEL_BASE_TRUNCATE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_BASE_TRUNCATE_INL_H_
#undef KARAT_KERNEL_BASE_TRUNCATE_INL_H_
#else
#define KARAT_KERNEL_BASE_TRUNCATE_INL_H_
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

// Toward zero, for values within the range of int32_t.
template <typename IntTag, typename Floats>
HWY_INLINE hwy::HWY_NAMESPACE::Vec<IntTag> truncated([[maybe_unused]] IntTag tag, Floats values) {
#if HWY_TARGET == HWY_AVX3
  return {_mm512_maskz_cvttps_epi32(0xffff, values.raw)};
#elif HWY_TARGET == HWY_AVX2
  return {_mm256_cvttps_epi32(values.raw)};
#elif HWY_TARGET == HWY_SSE4
  return {_mm_cvttps_epi32(values.raw)};
#else
  return hwy::HWY_NAMESPACE::ConvertTo(tag, values);
#endif
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
