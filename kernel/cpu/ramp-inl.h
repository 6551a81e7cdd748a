// Finding which piece of a gradient's ramp pixels, or whole blocks, lie in.
#if defined(KARAT_KERNEL_CPU_RAMP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_RAMP_INL_H_
#undef KARAT_KERNEL_CPU_RAMP_INL_H_
#else
#define KARAT_KERNEL_CPU_RAMP_INL_H_
#endif

#include <cmath>
#include <limits>

#include "kernel/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

// Neighbouring pixels nearly always lie in the same pieces of a ramp, so those are tried before any search.
class RampCursor {
 public:
  HWY_INLINE RampCursor(const RampPiece* pieces, uint count) : pieces_(pieces), count_(count) {}

  HWY_INLINE Tint tintAt(F offset) {
    // Along the border between two pieces, choosing between them needs no search and no branch.
    Tint tint = choose(offset < piece_->start, rampTint(*before_, offset), rampTint(*piece_, offset));
    const B known = between(offset, lowBefore_, high_);
    for (uint64_t left = kAllLanes & ~bitsOf(known); HWY_UNLIKELY(left != 0);) {
      alignas(64) float offsets[kLanes];
      store(offset, offsets);
      seek(offsets[firstOf(left)]);
      const B here = between(offset, low_, high_);
      tint = choose(here, rampTint(*piece_, offset), tint);
      left &= (left - 1) & ~bitsOf(here);
    }
    return tint;
  }

  HWY_INLINE void seek(float offset) {
    const RampPiece* next = pieces_ + 1;
    for (uint left = count_ - 1; left > 0;) {
      const bool passed = next[left / 2].start <= offset;
      next += passed ? left / 2 + 1 : 0;
      left = passed ? (left - 1) / 2 : left / 2;
    }
    piece_ = next - 1;
    before_ = piece_ == pieces_ ? piece_ : piece_ - 1;
    low_ = lowOf(piece_);
    lowBefore_ = lowOf(before_);
    high_ = next == pieces_ + count_ ? kEndless : next->start;
  }

  HWY_INLINE const RampPiece& piece() const { return *piece_; }
  HWY_INLINE float low() const { return low_; }
  HWY_INLINE float high() const { return high_; }

 private:
  static constexpr uint64_t kAllLanes = (uint64_t{1} << kLanes) - 1;
  static constexpr float kEndless = std::numeric_limits<float>::infinity();

  HWY_INLINE float lowOf(const RampPiece* piece) const { return piece == pieces_ ? -kEndless : piece->start; }

  static HWY_INLINE B between(F offset, float low, float high) {
    return {hn::AndNot((offset < low).raw, (offset < high).raw)};
  }

  static HWY_INLINE Tint choose(B first, const Tint& a, const Tint& b) {
    return {{select(first, a.ink.red, b.ink.red), select(first, a.ink.green, b.ink.green),
             select(first, a.ink.blue, b.ink.blue)},
            select(first, a.alpha, b.alpha)};
  }

  const RampPiece* pieces_;
  uint count_;
  const RampPiece* piece_ = pieces_;
  const RampPiece* before_ = pieces_;
  float lowBefore_ = 0;
  float low_ = 0;
  float high_ = 0;
};

// For a linear or concentric gradient, whose offset changes no faster than a known rate. Calls
// visit(piece, blocks) for sets of blocks that lie wholly in one piece, and returns the blocks that do not.
template <typename Visit>
HWY_INLINE Blocks forEachWholePiece(const PaintRecord& paint, const TilePlace& place, RampCursor& ramp,
                                    Blocks blocks, Visit visit) {
  const uint kind = paint.kind == kLinear ? kLinear : kConcentric;
  const auto& terms = paint.paintFromCanvas;
  const float gain = kind == kLinear ? 1 : std::abs(paint.values[0]);
  const auto size = [&](int term) {
    return gain * std::sqrt(terms[term] * terms[term] + terms[term + 1] * terms[term + 1]);
  };
  // How far a block's offsets can stray from its middle's, with room for rounding and for a rough root.
  const float stray = 1.6f * (size(0) + size(2)) + 1e-6f * size(4) + 1e-4f * std::abs(paint.values[1]);

  alignas(64) float middles[kBlockCount];
  alignas(64) float margins[kBlockCount];
  place.forBlockMiddles([&](F x, F y, int first) KARAT_VECTOR_LAMBDA {
    const F offset = gradientOffset(paint, kind, x, y);
    store(extendedOffset(paint, offset), middles + first);
    store(abs(offset) * 1e-4f + stray, margins + first);
  });

  const bool wraps = (paint.flags & kExtendMask) == kRepeat;
  Blocks straddling = 0;
  while (blocks != 0) {
    ramp.seek(middles[firstOf(blocks)]);
    const float low = wraps ? std::max(ramp.low(), 0.0f) : ramp.low();
    const float high = wraps ? std::min(ramp.high(), 1.0f) : ramp.high();
    Blocks met = blocks & -blocks;
    Blocks whole = 0;
    for (int first = 0; first < kBlockCount; first += kLanes) {
      const F room = min(load(middles + first) - low, high - load(middles + first));
      met |= bitsOf(room > 0.0f) << first;
      whole |= bitsOf(room > load(margins + first)) << first;
    }
    visit(ramp.piece(), blocks & whole);
    straddling |= blocks & met & ~whole;
    blocks &= ~met;
  }
  return straddling;
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
