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

// Goes along one row of tiles.
template <FillRule kRule>
class RowSweeper {
 public:
  RowSweeper(const CoverageGrid::State& state, int row, const Brush& brush, ShapeSink& sink)
      : cells_(*state.cells),
        window_(state.window),
        row_(row),
        carry_(cells_.fromLeft + row * kTileSide),
        brush_(brush),
        sink_(sink) {}

  HWY_INLINE void sweep() {
    for (int row = 0; row < 8; ++row) inside_ |= insideMask(carry_[4 * row]) & Blocks{0xff} << (8 * row);
    const int tiles = window_.width() / kTileSide;
    const int top = window_.top + row_ * kTileSide;
    const Blocks* const touched = cells_.touched + row_ * tiles;
    for (int tile = 0; tile < tiles;) {
      const int left = window_.left + tile * kTileSide;
      if (touched[tile] != 0) {
        sweepTile(row_ * tiles + tile++, left, top);
        continue;
      }
      while (tile < tiles && touched[tile] == 0) ++tile;
      if (inside_ != 0) sink_.addSolid(brush_, {left, top, window_.left + tile * kTileSide, top + kTileSide});
    }
    for (int i = 0; i < kTileSide; i += kWidth) hn::Store(hn::Zero(kSums), kSums, carry_ + i);
  }

 private:
  static HWY_INLINE Blocks insideMask(int32_t sum) {
    return -static_cast<Blocks>((kRule == FillRule::NonZero ? sum : sum & kSubpixels) != 0);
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

  HWY_INLINE void sweepTile(int tile, int left, int top) {
    constexpr hn::Rebind<uint8_t, decltype(kSums)> kBytes;
    alignas(16) uint8_t found[64][kBlockPixels];
    size_t count = 0;
    const Blocks touched = std::exchange(cells_.touched[tile], 0);
    uint32_t* const slots = cells_.slots + size_t{64} * tile;
    Blocks inside = inside_;
    Blocks full = 0;
    Blocks edges = 0;

    for (Blocks rest = touched; rest != 0; rest &= rest - 1) {
      const int block = std::countr_zero(rest);
      const uint32_t slot = std::exchange(slots[block], 0);
      int32_t* const carry = carry_ + block / 8 * 4;
      for (int i = 0; i < kBlockPixels; i += kWidth) {
        const auto sum = hn::Load(kSums, cells_.areas[slot] + i) + hn::LoadDup128(kSums, carry + i % 4);
        hn::Store(hn::Zero(kSums), kSums, cells_.areas[slot] + i);
        hn::StoreU(hn::DemoteTo(kBytes, coverageOf(sum)), kBytes, found[count] + i);
      }
      for (int i = 0; i < 4; i += kRowsWidth) {
        hn::Store(hn::Load(kRows, carry + i) + hn::Load(kRows, cells_.carries[slot] + i), kRows, carry + i);
        hn::Store(hn::Zero(kRows), kRows, cells_.carries[slot] + i);
      }

      const Blocks onward = Blocks{0xffU >> (block % 8)} << block;
      inside ^= (inside ^ insideMask(carry[0])) & onward;

      uint64_t halves[2];
      std::memcpy(halves, found[count], sizeof halves);
      const Blocks isFull = (halves[0] & halves[1]) == ~uint64_t{0};
      const Blocks isEdge = static_cast<Blocks>((halves[0] | halves[1]) != 0) ^ isFull;
      full |= isFull << block;
      edges |= isEdge << block;
      count += isEdge;
    }
    inside_ = (inside >> 7 & 0x0101010101010101) * 0xff;

    const Blocks solid = (inside & ~touched) | full;
    if ((solid | edges) == 0) return;
    uint8_t* const out = sink_.addTile(brush_, left, top, solid, edges);
    for (size_t i = 0; i < count; ++i) transpose(found[i], out + i * kBlockPixels);
  }

  static HWY_INLINE void transpose(const uint8_t* byColumn, uint8_t* byRow) {
    alignas(16) static constexpr uint8_t kOrder[] = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
#if HWY_TARGET == HWY_SCALAR
    for (int i = 0; i < kBlockPixels; ++i) byRow[i] = byColumn[kOrder[i]];
#else
    constexpr hn::FixedTag<uint8_t, kBlockPixels> kBlock;
    hn::StoreU(hn::TableLookupBytes(hn::Load(kBlock, byColumn), hn::Load(kBlock, kOrder)), kBlock, byRow);
#endif
  }

  CoverageGrid::Cells& cells_;
  PixelRect window_;
  int row_;
  int32_t* carry_;     // for each row of pixels, from all that lies left of the sweep
  Blocks inside_ = 0;  // the rows of blocks that are inside the shape where the next tile starts
  const Brush& brush_;
  ShapeSink& sink_;
};

}  // namespace karat::HWY_NAMESPACE::coverage

namespace karat::HWY_NAMESPACE {

inline void sweepCells(const CoverageGrid::State& state, FillRule rule, const Brush& brush, ShapeSink& sink) {
  for (int row = 0; row < state.window.height() / kTileSide; ++row) {
    if (rule == FillRule::NonZero) {
      coverage::RowSweeper<FillRule::NonZero>(state, row, brush, sink).sweep();
    } else {
      coverage::RowSweeper<FillRule::EvenOdd>(state, row, brush, sink).sweep();
    }
  }
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
