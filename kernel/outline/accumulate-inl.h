// Edges -> areas and carries in a CoverageGrid's cells. Included once for each instruction set.
#if defined(KARAT_KERNEL_OUTLINE_ACCUMULATE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_OUTLINE_ACCUMULATE_INL_H_
#undef KARAT_KERNEL_OUTLINE_ACCUMULATE_INL_H_
#else
#define KARAT_KERNEL_OUTLINE_ACCUMULATE_INL_H_
#endif

#include <hwy/highway.h>

#include "kernel/base/truncate-inl.h"
#include "kernel/outline/coverage_grid.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE::coverage {

namespace hn = hwy::HWY_NAMESPACE;

// Lanes run down a block's columns, so a value for each row repeats every 128 bits.
inline constexpr hn::CappedTag<float, kBlockPixels> kReals;
inline constexpr hn::RebindToSigned<decltype(kReals)> kSums;
inline constexpr hn::CappedTag<int32_t, 4> kRows;
inline constexpr int kWidth = hn::MaxLanes(kReals);
inline constexpr int kRowsWidth = hn::MaxLanes(kRows);

inline constexpr int kBlockShift = kSubpixelShift + 2;
inline constexpr int32_t kBlockMask = (1 << kBlockShift) - 1;

using Reals = hn::Vec<decltype(kReals)>;
using Sums = hn::Vec<decltype(kSums)>;

HWY_INLINE Reals real(float value) { return hn::Set(kReals, value); }
HWY_INLINE Reals real(Sums values) { return hn::ConvertTo(kReals, values); }
HWY_INLINE Sums whole(int32_t value) { return hn::Set(kSums, value); }
HWY_INLINE Sums negatedWhere(Sums allOnes, Sums values) { return hn::Xor(values, allOnes) - allOnes; }

// An edge in each lane, turned to run downward, on its way through columns of blocks.
struct Walks {
  Sums startY, endY;
  Sums startColumn;
  Sums upward, leftward;  // all ones or zero
  Sums crossings;         // of the borders between columns
  Reals slope;            // not signed
  Reals toBorder;

  HWY_INLINE Walks(Sums x0, Sums y0, Sums x1, Sums y1) {
    upward = hn::BroadcastSignBit(y1 - y0);
    const Sums swap = hn::And(hn::Xor(x0, x1), upward);
    const Sums x = hn::Xor(x0, swap);
    const Sums endX = hn::Xor(x1, swap);
    leftward = hn::BroadcastSignBit(endX - x);
    startY = hn::Min(y0, y1);
    endY = hn::Max(y0, y1);
    startColumn = hn::ShiftRight<kBlockShift>(x);
    crossings = hn::Abs(hn::ShiftRight<kBlockShift>(endX) - startColumn);
    toBorder = real(hn::And(hn::Xor(x, hn::Not(leftward)), whole(kBlockMask)) + whole(1) + leftward);
    // An upright edge gets a slope steeper than any other can have.
    const Reals run = real(hn::Abs(endX - x));
    slope = hn::IfThenElse(run == real(0.0F), real(0x1p31F), real(endY - startY) / hn::Max(run, real(1.0F)));
  }

  // How far below its start the endless line leaves a column, counted from the first. Nothing is carried from
  // one column to the next, so skipping columns gives exactly what walking through them would.
  HWY_INLINE Reals dropAfter(Sums columns) const {
    return (toBorder + real(hn::ShiftLeft<kBlockShift>(columns))) * slope;
  }
  // Where the edge itself does.
  HWY_INLINE Sums exitAfter(Sums columns) const {
    const Sums y = startY + truncated(kSums, hn::Min(dropAfter(columns) + real(0.5F), real(0x1p30F)));
    return hn::IfThenElse(columns < crossings, hn::Min(y, endY), endY);
  }
  HWY_INLINE Sums entryTo(Sums columns) const {
    return hn::IfThenElse(columns > whole(0), exitAfter(columns - whole(1)), startY);
  }
};

// Works in two stages, so that neither waits on the other's long chains of arithmetic or on a mispredicted
// branch. The first cuts a vector of edges into pieces, in step. The second adds each piece to a whole block.
class Accumulator {
 public:
  explicit Accumulator(CoverageGrid::Cells& cells) : cells_(cells) {}

  // The first `count` of kWidth edges.
  HWY_INLINE void cut(const Edge* edges, size_t count) {
    const PixelRect& window = cells_.window;
    Sums x0, y0, x1, y1;
    hn::LoadInterleaved4(kSums, &edges->x0, x0, y0, x1, y1);
    const Sums left = whole(window.left * kSubpixels);
    const Sums top = whole(window.top * kSubpixels);
    const Sums height = whole(window.height() * kSubpixels);
    const Sums lastColumn = whole(window.width() / 4 - 1);
    const Walks walks(x0 - left, y0 - top, x1 - left, y1 - top);

    // The columns, counted from each edge's first, that lie in the window.
    const auto leftward = hn::MaskFromVec(walks.leftward);
    const Sums toLeftSide = negatedWhere(hn::Not(walks.leftward), walks.startColumn);
    const Sums toRightSide = negatedWhere(walks.leftward, lastColumn - walks.startColumn);
    Sums step = hn::Max(whole(0), hn::IfThenElse(leftward, toRightSide, toLeftSide));
    const Sums last = hn::Min(walks.crossings, hn::IfThenElse(leftward, toLeftSide, toRightSide));
    Sums y = walks.startY;
    auto live = hn::FirstN(kSums, count);
    const auto outside = hn::Or(hn::Or(hn::Min(x0, x1) < left, step > whole(0)), y < whole(0));
    if (HWY_UNLIKELY(!hn::AllFalse(kSums, hn::And(outside, live)))) {
      addFromLeft(hn::IfThenElse(leftward, walks.entryTo(last + whole(1)), walks.startY),
                  hn::IfThenElse(leftward, walks.endY, walks.entryTo(step)), walks.upward, count);
      // Skips most of the columns above the window. The rest give pieces of no height.
      const Reals above =
          real(hn::Max(hn::Neg(y), whole(0))) / (walks.slope * real(kBlockMask + 1.0F) + real(1e-9F));
      step = hn::Max(step, truncated(kSums, hn::Min(above, real(0x1p20F))) - whole(2));
      y = hn::Max(walks.entryTo(step), whole(0));
      live = hn::AndNot(walks.endY < whole(0), live);
    }

    // A few long edges would leave the other lanes idle, so each of those gets a whole vector.
    const Sums rows = hn::ShiftRight<kBlockShift>(hn::Min(walks.endY, height) - y);
    const Sums blocks = hn::IfThenElse(walks.crossings == whole(0), rows, last - step);
    const auto isLong = hn::And(live, blocks > whole(kMostBlocksInOneLane));
    if (HWY_UNLIKELY(!hn::AllFalse(kSums, isLong)) && kWidth >= 8 &&
        hn::CountTrue(kSums, isLong) <= kWidth / 4 + 1) {
      cutLong(edges, {step, last, y, height}, hn::IfThenElseZero(isLong, blocks));
      live = hn::AndNot(isLong, live);
    }
    walk(walks, {step, last, y, height}, live);
  }

  HWY_NOINLINE void addPieces() {
    alignas(64) static constexpr float kColumns[] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    alignas(16) static constexpr float kRowBorders[][4] = {
        {0, kSubpixels, 2 * kSubpixels, 3 * kSubpixels},
        {kSubpixels, 2 * kSubpixels, 3 * kSubpixels, 4 * kSubpixels}};
    // Adding this rounds a float to a whole number, which then stands in its low bits.
    const Reals rounder = real(0x1.8p23F);
    const Sums bias = hn::BitCast(kSums, rounder);
    uint32_t slotsUsed = cells_.slotsUsed;
    if (HWY_UNLIKELY(slotsUsed + pieceCount_ >= cells_.carries.size()))
      cells_.makeSlots(slotsUsed + 2 * kLanesHeld);
    CoverageGrid::Areas* const allAreas = cells_.areas.data();
    CoverageGrid::Carries* const allCarries = cells_.carries.data();
    uint32_t* const slots = cells_.slots.data();
    Blocks* const touched = cells_.touched.data();

    for (const int32_t piece : std::span(pieces_, pieceCount_)) {
      // Slots are handed out in order of first touch, so a shape's cells stay together in the cache.
      const auto block = static_cast<uint32_t>(block_[piece]);
      const uint32_t fresh = slots[block] == 0;
      slotsUsed += fresh;
      const uint32_t slot = slots[block] |= slotsUsed & -fresh;
      touched[block / 64] |= Blocks{1} << (block % 64);

      const Reals from = real(from_[piece]);
      const Reals to = real(to_[piece]);
      const Reals firstExit = real(firstExit_[piece]);
      const Reals dropPerColumn = real(dropPerColumn_[piece]);
      const Reals drop = real(drop_[piece]);
      const Reals halfRun = real(halfRun_[piece]);
      const Reals aheadFactor = real(aheadFactor_[piece]);
      const Reals heightFactor = real(heightFactor_[piece]);
      const Reals sign = real(sign_[piece]);
      for (int i = 0; i < kBlockPixels; i += kWidth) {
        const Reals top = hn::Max(hn::LoadDup128(kReals, kRowBorders[0] + i % 4), from);
        const Reals bottom = hn::Max(top, hn::Min(hn::LoadDup128(kReals, kRowBorders[1] + i % 4), to));

        // The heights at which the line enters and leaves each pixel's column. Above the first the whole
        // width of the pixel is ahead of it, and between them a trapezium.
        const Reals exit = firstExit + hn::Load(kReals, kColumns + i) * dropPerColumn;
        const Reals in = hn::Min(hn::Max(exit - drop, top), bottom);
        const Reals out = hn::Min(hn::Max(exit, top), bottom);
        const Reals rectangle = (in - top) * aheadFactor + (bottom - top) * heightFactor;
        const Reals rounded = rectangle + (out - in) * halfRun * ((exit - in) + (exit - out)) + rounder;
        int32_t* const areas = allAreas[slot].byColumn + i;
        hn::Store(hn::Load(kSums, areas) - bias + hn::BitCast(kSums, rounded), kSums, areas);

        if (i < 4) {
          int32_t* const carries = allCarries[slot].byRow + i;
          const Sums height = truncated(kSums, (bottom - top) * sign);
          hn::Store(hn::Load(kRows, carries) + firstColumn(height), kRows, carries);
        }
      }
    }
    cells_.slotsUsed = slotsUsed;
    pieceCount_ = lanesUsed_ = 0;
  }

 private:
  static constexpr size_t kLanesHeld = 192;
  static constexpr int kMostBlocksInOneLane = 16;

  // The part of its edge that a lane is to walk: columns counted from the edge's first, and heights.
  struct Stretch {
    Sums step, lastStep;
    Sums y, endY;
  };

  HWY_INLINE void walk(const Walks& walks, const Stretch& stretch, hn::Mask<decltype(kSums)> live) {
    auto [step, last, y, endY] = stretch;
    const Sums columnStep = hn::Or(walks.leftward, whole(1));
    const Sums sign = hn::Or(walks.upward, whole(1));
    const Reals drop = walks.slope * real(1.0F * kSubpixels);
    const Reals dropPerColumn = drop * real(columnStep);
    const Reals firstPixelBack = drop * real(hn::AndNot(walks.leftward, whole(3)));
    // The formula gives the area ahead of the edge. For one that runs left, the area to its right is the
    // rest.
    const Reals aheadFactor = real(negatedWhere(walks.leftward, sign));
    const Reals halfRun = aheadFactor / (drop + drop + real(1e-20F));
    const Reals heightFactor = real(hn::And(walks.leftward, sign));
    const Sums blocksPerTileRow = whole(cells_.window.width() / kTileSide * 64);

    // Level edges add nothing, but walk all the same: the sweep relies on their touching the blocks they
    // cross.
    while (!hn::AllFalse(kSums, live = hn::And(hn::AndNot(step > last, live), y < endY))) {
      const Sums blockTop = hn::AndNot(whole(kBlockMask), y);
      const Sums blockBottom = blockTop + whole(kBlockMask + 1);
      const Sums leaving = hn::Max(walks.exitAfter(step), y);
      const Sums nextY = hn::Min(leaving, blockBottom);
      const Sums column = walks.startColumn + negatedWhere(walks.leftward, step);
      const Sums block = hn::ShiftRight<kSubpixelShift + kTileShift>(y) * blocksPerTileRow +
                         hn::And(hn::ShiftRight<kBlockShift - 3>(y), whole(56)) +
                         hn::ShiftLeft<3>(hn::AndNot(whole(7), column)) + hn::And(column, whole(7));

      const size_t at = lanesUsed_;
      hn::Store(block, kSums, block_ + at);
      hn::Store(real(y - blockTop), kReals, from_ + at);
      hn::Store(real(nextY - blockTop), kReals, to_ + at);
      hn::Store(walks.dropAfter(step) + real(walks.startY - blockTop) - firstPixelBack, kReals,
                firstExit_ + at);
      hn::Store(dropPerColumn, kReals, dropPerColumn_ + at);
      hn::Store(drop, kReals, drop_ + at);
      hn::Store(halfRun, kReals, halfRun_ + at);
      hn::Store(aheadFactor, kReals, aheadFactor_ + at);
      hn::Store(heightFactor, kReals, heightFactor_ + at);
      hn::Store(real(sign), kReals, sign_ + at);
      list(live);
      lanesUsed_ = at + kWidth;
      if (lanesUsed_ == kLanesHeld) addPieces();

      y = nextY;
      step = step + whole(1) + hn::VecFromMask(kSums, leaving > blockBottom);
    }
  }

  // For the edges whose count of `blocks` is not 0. The lanes share the rows of one that stays in a column,
  // and otherwise the columns.
  HWY_NOINLINE void cutLong(const Edge* edges, const Stretch& stretches, Sums blocks) {
    alignas(64) int32_t lanes[4][kWidth];
    hn::Store(blocks, kSums, lanes[0]);
    hn::Store(stretches.step, kSums, lanes[1]);
    hn::Store(stretches.lastStep, kSums, lanes[2]);
    hn::Store(stretches.y, kSums, lanes[3]);
    const int32_t left = cells_.window.left * kSubpixels;
    const int32_t top = cells_.window.top * kSubpixels;
    uint64_t chosen = 0;
    hn::StoreMaskBits(kSums, blocks > whole(0), reinterpret_cast<uint8_t*>(&chosen));
    for (; chosen != 0; chosen &= chosen - 1) {
      const int i = std::countr_zero(chosen);
      const Edge& edge = edges[i];
      const Walks walks(whole(edge.x0 - left), whole(edge.y0 - top), whole(edge.x1 - left),
                        whole(edge.y1 - top));
      const Sums share = whole((lanes[0][i] + 1) / kWidth + 1);
      const Sums before = hn::Iota(kSums, 0) * share;
      Stretch mine{whole(lanes[1][i]), whole(lanes[2][i]), whole(lanes[3][i]), stretches.endY};
      if (edge.x0 >> kBlockShift == edge.x1 >> kBlockShift) {
        const Sums from = hn::AndNot(whole(kBlockMask), mine.y) + hn::ShiftLeft<kBlockShift>(before);
        mine.y = hn::Max(mine.y, from);
        mine.endY = hn::Min(hn::Min(mine.endY, walks.endY), from + hn::ShiftLeft<kBlockShift>(share));
      } else {
        mine.step = mine.step + before;
        mine.lastStep = hn::Min(mine.lastStep, mine.step + share - whole(1));
        mine.y = hn::Max(mine.y, walks.entryTo(mine.step));
      }
      walk(walks, mine, hn::FirstN(kSums, kWidth));
    }
  }

  HWY_INLINE void list(hn::Mask<decltype(kSums)> live) {
    if constexpr (kWidth == 16) {
      const Sums lanes = hn::Iota(kSums, 0) + whole(static_cast<int32_t>(lanesUsed_));
      hn::StoreU(hn::Compress(lanes, live), kSums, pieces_ + pieceCount_);
      pieceCount_ += hn::CountTrue(kSums, live);
      return;
    }
    // Without an instruction for it, some versions of Highway's Compress copy a whole table at every call.
    alignas(16) static constexpr int32_t kSetBits[16][4] = {
        {},  {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    uint8_t bytes[8] = {};
    hn::StoreMaskBits(kSums, live, bytes);
    size_t count = pieceCount_;
    for (int i = 0; i < kWidth; i += 4) {
      const unsigned bits = bytes[i / 8] >> (i % 8) & 15;
      const auto first = hn::Set(kRows, static_cast<int32_t>(lanesUsed_) + i);
      hn::StoreU(first + hn::Load(kRows, kSetBits[bits]), kRows, pieces_ + count);
      count += static_cast<size_t>(std::popcount(bits));
    }
    pieceCount_ = count;
  }

  HWY_NOINLINE void addFromLeft(Sums from, Sums to, Sums upward, size_t count) {
    cells_.anyFromLeft = true;
    alignas(64) int32_t lanes[3][kWidth];
    hn::Store(hn::Max(from, whole(0)), kSums, lanes[0]);
    hn::Store(hn::Min(to, whole(cells_.window.height() * kSubpixels)), kSums, lanes[1]);
    hn::Store(hn::Or(upward, whole(1)), kSums, lanes[2]);
    for (size_t lane = 0; lane < count; ++lane) {
      for (int32_t y = lanes[0][lane]; y < lanes[1][lane];) {
        const int32_t next = std::min(lanes[1][lane], (y | (kSubpixels - 1)) + 1);
        cells_.fromLeft[y >> kSubpixelShift] += (next - y) * lanes[2][lane];
        y = next;
      }
    }
  }

  template <typename Vector>
  static HWY_INLINE hn::Vec<decltype(kRows)> firstColumn(Vector sums) {
    if constexpr (std::is_same_v<Vector, hn::Vec<decltype(kRows)>>) {
      return sums;
    } else {
      return firstColumn(hn::LowerHalf(sums));
    }
  }

  // Pieces by lane. Heights are from the top of the piece's block.
  alignas(64) int32_t block_[kLanesHeld];
  alignas(64) float from_[kLanesHeld];
  alignas(64) float to_[kLanesHeld];
  alignas(64) float firstExit_[kLanesHeld];  // from the block's leftmost column of pixels
  alignas(64) float dropPerColumn_[kLanesHeld];
  alignas(64) float drop_[kLanesHeld];
  alignas(64) float halfRun_[kLanesHeld];
  alignas(64) float aheadFactor_[kLanesHeld];
  alignas(64) float heightFactor_[kLanesHeld];
  alignas(64) float sign_[kLanesHeld];
  alignas(64) int32_t pieces_[kLanesHeld];  // the lanes that hold one
  size_t pieceCount_ = 0;
  size_t lanesUsed_ = 0;
  CoverageGrid::Cells& cells_;
};

}  // namespace karat::HWY_NAMESPACE::coverage

namespace karat::HWY_NAMESPACE {

inline void accumulateEdges(CoverageGrid::Cells& cells, std::span<const Edge> edges) {
  static_assert(coverage::kWidth <= CoverageGrid::kEdgesReadAhead);
  coverage::Accumulator accumulator(cells);
  for (size_t i = 0; i < edges.size(); i += coverage::kWidth)
    accumulator.cut(&edges[i], std::min<size_t>(coverage::kWidth, edges.size() - i));
  accumulator.addPieces();
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
