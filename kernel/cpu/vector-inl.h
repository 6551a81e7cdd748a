// The types and built-ins that kernel/pixel/ expects, over Highway vectors, and that folder's functions
// compiled with them. Included once for each instruction set.
#if defined(KARAT_KERNEL_CPU_VECTOR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_VECTOR_INL_H_
#undef KARAT_KERNEL_CPU_VECTOR_INL_H_
#else
#define KARAT_KERNEL_CPU_VECTOR_INL_H_
#endif

#include <hwy/highway.h>

#include <cstring>

#include "kernel/base/truncate-inl.h"
#include "kernel/pixel/effect_record.h"
#include "kernel/pixel/paint_record.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, 16> kFloats;
inline constexpr hn::RebindToUnsigned<decltype(kFloats)> kUints;
inline constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
inline constexpr int kLanes = hn::MaxLanes(kFloats);

// Scalars convert implicitly, as they mix with per-pixel values in GLSL.
struct F {
  hn::Vec<decltype(kFloats)> raw;

  F() = default;
  HWY_INLINE F(float value) : raw(hn::Set(kFloats, value)) {}
  HWY_INLINE F(decltype(raw) lanes) : raw(lanes) {}
};

struct U {
  hn::Vec<decltype(kUints)> raw;

  U() = default;
  HWY_INLINE U(uint value) : raw(hn::Set(kUints, value)) {}
  HWY_INLINE U(decltype(raw) lanes) : raw(lanes) {}
};

struct B {
  hn::Mask<decltype(kFloats)> raw;
};

HWY_INLINE F operator+(F a, F b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE F operator-(F a, F b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE F operator*(F a, F b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE B operator<(F a, F b) { return {hn::Lt(a.raw, b.raw)}; }
HWY_INLINE B operator>(F a, F b) { return b < a; }
HWY_INLINE F min(F a, F b) { return hn::Min(a.raw, b.raw); }
HWY_INLINE F max(F a, F b) { return hn::Max(a.raw, b.raw); }
HWY_INLINE F abs(F a) { return hn::Abs(a.raw); }
HWY_INLINE F floor(F a) { return hn::Floor(a.raw); }
HWY_INLINE bool anyLane(B a) { return !hn::AllFalse(kFloats, a.raw); }
HWY_INLINE B both(B a, B b) { return {hn::And(a.raw, b.raw)}; }
HWY_INLINE F select(B condition, F yes, F no) { return hn::IfThenElse(condition.raw, yes.raw, no.raw); }

HWY_INLINE U operator+(U a, U b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE U operator*(U a, U b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE U operator-(U a, U b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE U operator&(U a, U b) { return hn::And(a.raw, b.raw); }
HWY_INLINE U operator|(U a, U b) { return hn::Or(a.raw, b.raw); }
HWY_INLINE U operator^(U a, U b) { return hn::Xor(a.raw, b.raw); }
HWY_INLINE U operator<<(U a, int bits) { return hn::ShiftLeftSame(a.raw, bits); }
HWY_INLINE U operator>>(U a, int bits) { return hn::ShiftRightSame(a.raw, bits); }

HWY_INLINE U floatBitsToUint(F a) { return hn::BitCast(kUints, a.raw); }
HWY_INLINE F uintBitsToFloat(U a) { return hn::BitCast(kFloats, a.raw); }
// For values under 2^24.
HWY_INLINE F toFloat(U a) { return hn::ConvertTo(kFloats, hn::BitCast(kInts, a.raw)); }
HWY_INLINE U toUint(F a) { return hn::BitCast(kUints, truncated(kInts, a.raw)); }

HWY_INLINE F load(const float* aligned) { return hn::Load(kFloats, aligned); }
HWY_INLINE void store(F value, float* aligned) { hn::Store(value.raw, kFloats, aligned); }
HWY_INLINE void store(U value, uint* aligned) { hn::Store(value.raw, kUints, aligned); }

// Bit i is lane i.
HWY_INLINE uint64_t bitsOf(B condition) {
  uint64_t bits = 0;
  hn::StoreMaskBits(kFloats, condition.raw, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

// The way back. Bits beyond the last lane are ignored.
HWY_INLINE B lanesOf(uint64_t bits) {
  return {hn::LoadMaskBits(kFloats, reinterpret_cast<const uint8_t*>(&bits))};
}

#define PIXEL_FN HWY_INLINE
#define PIXEL_IEEE_ROOT(x) hn::Sqrt((x).raw)
#define precise const
#include "kernel/pixel/math.h"
// The order is that of their dependencies.
#include "kernel/pixel/blend.h"
#include "kernel/pixel/depth.h"
#include "kernel/pixel/gradient.h"
#include "kernel/pixel/transfer.h"

using Lights = const Light*;

HWY_INLINE Light lightAt(Lights lights, uint index) { return lights[index]; }

#include "kernel/pixel/light.h"
#include "kernel/pixel/wide.h"

using Texels = const uint8_t*;

HWY_INLINE U texelWord(Texels texels, U index) {
  return hn::GatherIndex(kUints, reinterpret_cast<const uint*>(texels), hn::BitCast(kInts, index.raw));
}

// Copying whole texels and then parting their channels is quicker than four gathers.
HWY_INLINE Pixel texelFloats(Texels texels, U index) {
  alignas(64) uint indices[kLanes];
  alignas(64) float copies[4 * kLanes];
  store(index, indices);
  for (int i = 0; i < kLanes; ++i) std::memcpy(copies + 4 * i, texels + size_t{16} * indices[i], 16);
  Pixel pixel;
  hn::LoadInterleaved4(kFloats, copies, pixel.red.raw, pixel.green.raw, pixel.blue.raw, pixel.alpha.raw);
  return pixel;
}

#include "kernel/pixel/blurred_rect.h"
#include "kernel/pixel/layer.h"
#include "kernel/pixel/texture.h"
#include "kernel/pixel/tone.h"
// The kinds of step.
#include "kernel/pixel/post.h"
// What chooses between them.
#include "kernel/pixel/effect.h"
#undef precise
#undef PIXEL_IEEE_ROOT
#undef PIXEL_FN

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
