// A CoverageGrid's cells -> tiles in a sink, leaving the cells zero. Included once for each instruction set.
#if defined(KARAT_KERNEL_OUTLINE_SWEEP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_OUTLINE_SWEEP_INL_H_
#undef KARAT_KERNEL_OUTLINE_SWEEP_INL_H_
#else
#define KARAT_KERNEL_OUTLINE_SWEEP_INL_H_
#endif

#include "kernel/outline/accumulate-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE::coverage {

template <FillRule kRule>
class Sweeper {
 public:
  Sweeper(CoverageGrid::Cells& cells, const Brush& brush, ShapeSink& sink)
      : cells_(cells), brush_(brush), sink_(sink) {}

  HWY_INLINE void sweep() {
    const PixelRect window = cells_.window;
    const Blocks* const touched = cells_.touched.data();
    int tile = 0;
    carry_ = cells_.fromLeft.data();
    for (int top = window.top; top < window.bottom; top += kTileSide, carry_ += kTileSide) {
      inside_ = 0;
      for (int row = 0; row < (cells_.anyFromLeft ? 8 : 0); ++row)
        inside_ |= isInside(carry_[4 * row]) << (8 * row);
      for (int left = window.left; left < window.right;) {
        if (touched[tile] != 0) {
          sweepTile(tile++, left, top);
          left += kTileSide;
          continue;
        }
        const int start = left;
        for (; left < window.right && touched[tile] == 0; left += kTileSide) ++tile;
        if (inside_ != 0) sink_.addSolid(brush_, {start, top, left, top + kTileSide});
      }
      for (int i = 0; i < kTileSide; i += kWidth) hn::StoreU(hn::Zero(kSums), kSums, carry_ + i);
    }
  }

 private:
  static constexpr Blocks kFirstColumn = 0x0101010101010101;

  static HWY_INLINE Blocks isInside(int32_t sum) {
    return (kRule == FillRule::NonZero ? sum : sum & kSubpixels) != 0;
  }

  // Spreads each of `seeds` rightward along its row, for as long as the blocks are `open`.
  static HWY_INLINE Blocks floodRight(Blocks seeds, Blocks open) {
    seeds &= open;
    open &= ~kFirstColumn;
    for (const int reach : {1, 2, 4}) {
      seeds |= seeds << reach & open;
      open &= open << reach;
    }
    return seeds;
  }

  static HWY_INLINE auto coverageOf(Sums sum) {
    const Sums one = whole(kSubpixels);
    if constexpr (kRule == FillRule::NonZero) {
      sum = hn::Min(hn::Abs(sum), one);
    } else {
      sum = hn::Abs(hn::And(sum + one, whole(2 * kSubpixels - 1)) - one);
    }
    return hn::ShiftRight<kSubpixelShift>(hn::ShiftLeft<8>(sum) - sum + whole(kSubpixels / 2));
  }

  // A touched block counts as an edge even if it turns out empty or full: finding those out costs more than
  // drawing them.
  HWY_INLINE void sweepTile(int tile, int left, int top) {
    const Blocks touched = std::exchange(cells_.touched[tile], 0);
    uint32_t* const slots = cells_.slots.data() + size_t{64} * tile;
    CoverageGrid::Areas* const allAreas = cells_.areas.data();
    CoverageGrid::Carries* const allCarries = cells_.carries.data();
    int32_t* const rowCarries = carry_;
    uint8_t* out = sink_.roomForEdges(touched);
    Blocks endsInside = 0;  // the blocks whose right side is inside the shape
    Sums ink = hn::Zero(kSums);

    for (Blocks rest = touched; rest != 0; rest &= rest - 1) {
      const int block = std::countr_zero(rest);
      const uint32_t slot = std::exchange(slots[block], 0);
      int32_t* const carry = rowCarries + block / 8 * 4;
      int32_t* const areas = allAreas[slot].byColumn;
      int32_t* const carries = allCarries[slot].byRow;
      Sums sums[kBlockPixels / kWidth];
      for (int i = 0; i < kBlockPixels; i += kWidth) {
        sums[i / kWidth] = coverageOf(hn::Load(kSums, areas + i) + hn::LoadDup128(kSums, carry + i % 4));
        hn::Store(hn::Zero(kSums), kSums, areas + i);
        ink = hn::Or(ink, sums[i / kWidth]);
      }
      for (int i = 0; i < 4; i += kRowsWidth) {
        hn::StoreU(hn::LoadU(kRows, carry + i) + hn::Load(kRows, carries + i), kRows, carry + i);
        hn::Store(hn::Zero(kRows), kRows, carries + i);
      }
      endsInside |= isInside(carry[0]) << block;

      storeByRows(sums, out);
      out += kBlockPixels;
    }

    const Blocks between = floodRight((endsInside << 1 & ~kFirstColumn) | inside_, ~touched);
    inside_ = (endsInside | between) >> 7 & kFirstColumn;
    if (!hn::AllTrue(kSums, ink == hn::Zero(kSums)) || between != 0)
      sink_.addTile(brush_, left, top, between, touched);
  }

  static HWY_INLINE void storeByRows(const Sums* byColumn, uint8_t* out) {
#if HWY_TARGET == HWY_SCALAR
    for (int i = 0; i < kBlockPixels; ++i)
      out[i] = static_cast<uint8_t>(hn::GetLane(byColumn[i % 4 * 4 + i / 4]));
#else
    // Each lane is to hold a row, with a column in each of its bytes.
    alignas(64) static constexpr int32_t kShifts[] = {0, 0, 0, 0, 8, 8, 8, 8, 16, 16, 16, 16, 24, 24, 24, 24};
    Sums merged = hn::Zero(kSums);
    for (int i = 0; i < kBlockPixels; i += kWidth) {
      merged = hn::Or(merged, kWidth == 4 ? hn::ShiftLeftSame(byColumn[i / kWidth], 2 * i)
                                          : hn::Shl(byColumn[i / kWidth], hn::Load(kSums, kShifts + i)));
    }
    hn::StoreU(folded(kSums, merged), kRows, reinterpret_cast<int32_t*>(out));
#endif
  }

  // The union of the bits of each 128.
  template <typename Tag>
  static HWY_INLINE auto folded(Tag /*tag*/, hn::Vec<Tag> lanes) {
    if constexpr (hn::MaxLanes(Tag()) <= 4) {
      return lanes;
    } else {
      const hn::Half<Tag> half;
      return folded(half, hn::Or(hn::LowerHalf(half, lanes), UpperHalf(half, lanes)));
    }
  }

  CoverageGrid::Cells& cells_;
  int32_t* carry_ = nullptr;  // for each row of pixels, from all that lies left of the sweep
  Blocks inside_ = 0;         // the first blocks of the next tile whose left side is inside the shape
  const Brush& brush_;
  ShapeSink& sink_;
};

}  // namespace karat::HWY_NAMESPACE::coverage

namespace karat::HWY_NAMESPACE {

inline void sweepCells(CoverageGrid::Cells& cells, FillRule rule, const Brush& brush, ShapeSink& sink) {
  if (rule == FillRule::NonZero) return coverage::Sweeper<FillRule::NonZero>(cells, brush, sink).sweep();
  coverage::Sweeper<FillRule::EvenOdd>(cells, brush, sink).sweep();
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
