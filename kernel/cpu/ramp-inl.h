// Finding which piece of a gradient's ramp pixels lie in.
#if defined(KARAT_KERNEL_CPU_RAMP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_RAMP_INL_H_
#undef KARAT_KERNEL_CPU_RAMP_INL_H_
#else
#define KARAT_KERNEL_CPU_RAMP_INL_H_
#endif

#include <limits>

#include "kernel/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

inline constexpr float kEndless = std::numeric_limits<float>::infinity();

HWY_INLINE B between(F offset, F low, F high) {
  return {hn::AndNot((offset < low).raw, (offset < high).raw)};
}

HWY_INLINE const RampPiece* pieceAt(std::span<const RampPiece> ramp, float offset) {
  const RampPiece* piece = ramp.data();
  for (size_t left = ramp.size(); left > 1; left -= left / 2)
    piece += piece[left / 2].start <= offset ? left / 2 : 0;
  return piece;
}

// Up to four consecutive pieces, among which each of at least four lanes finds its own without a branch.
template <int kPieces>
class RampWindow {
 public:
  HWY_INLINE RampWindow(const RampPiece* first, const RampPiece* last) {
    alignas(16) float rows[9][4];
    for (int i = 0; i < 4; ++i) {
      const RampPiece& piece = first[std::min<ptrdiff_t>(i, last - first)];
      rows[8][i] = piece.start;
      borders_[i] = piece.start;
      for (int channel = 0; channel < 4; ++channel) {
        rows[channel][i] = piece.base[channel];
        rows[4 + channel][i] = piece.slope[channel];
      }
    }
    for (int row = 0; row < 9; ++row) tables_[row] = hn::LoadDup128(kFloats, rows[row]);
  }

  HWY_INLINE Tint tintAt(F offset) const {
    F bytes = bytesOfLane(kPieces - 1);
    for (int i = kPieces - 1; i > 0; --i) bytes = select(offset < borders_[i], bytesOfLane(i - 1), bytes);
    const auto of = [&](int row) KARAT_VECTOR_LAMBDA {
      return uintBitsToFloat(
          hn::TableLookupBytes(floatBitsToUint(tables_[row]).raw, floatBitsToUint(bytes).raw));
    };
    return slopedTint(of(8), {{of(0), of(1), of(2)}, of(3)}, {{of(4), of(5), of(6)}, of(7)}, offset);
  }

 private:
  static HWY_INLINE F bytesOfLane(uint lane) { return uintBitsToFloat(0x03020100U + lane * 0x04040404U); }

  F tables_[9];  // bases, slopes and the start, with a lane for each piece in every 128 bits
  F borders_[4];
};

// Neighbouring pixels nearly always lie in the same pieces of a ramp, so those are tried before any search.
class RampCursor {
 public:
  HWY_INLINE explicit RampCursor(std::span<const RampPiece> ramp) : ramp_(ramp) {}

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

 private:
  static constexpr uint64_t kAllLanes = (uint64_t{1} << kLanes) - 1;

  HWY_INLINE void seek(float offset) {
    piece_ = pieceAt(ramp_, offset);
    before_ = piece_ == ramp_.data() ? piece_ : piece_ - 1;
    low_ = lowOf(piece_);
    lowBefore_ = lowOf(before_);
    high_ = piece_ == &ramp_.back() ? kEndless : piece_[1].start;
  }

  HWY_INLINE float lowOf(const RampPiece* piece) const {
    return piece == ramp_.data() ? -kEndless : piece->start;
  }

  static HWY_INLINE Tint choose(B first, const Tint& a, const Tint& b) {
    return {{select(first, a.ink.red, b.ink.red), select(first, a.ink.green, b.ink.green),
             select(first, a.ink.blue, b.ink.blue)},
            select(first, a.alpha, b.alpha)};
  }

  std::span<const RampPiece> ramp_;
  const RampPiece* piece_ = ramp_.data();
  const RampPiece* before_ = ramp_.data();
  float lowBefore_ = 0;
  float low_ = 0;
  float high_ = 0;
};

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
