// Edges -> areas and carries in a CoverageGrid's cells. Included once for each instruction set.
#if defined(KARAT_KERNEL_OUTLINE_ACCUMULATE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_OUTLINE_ACCUMULATE_INL_H_
#undef KARAT_KERNEL_OUTLINE_ACCUMULATE_INL_H_
#else
#define KARAT_KERNEL_OUTLINE_ACCUMULATE_INL_H_
#endif

#include <hwy/highway.h>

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
inline constexpr int kExitShift = 16;

// An edge, turned to run downward, on its way through columns of blocks.
struct Walk {
  int32_t y;
  int32_t endY;
  int32_t sign;  // 1 if it ran downward
  int32_t column;
  int32_t columnStep;  // 1 or -1
  int32_t crossings;   // of column borders, still to come
  // Where the endless line leaves this column, with kExitShift more bits. It advances by integer steps, so
  // skipping columns gives exactly what walking through them would.
  int64_t exit;
  int64_t exitStep;
  float dropPerPixel;

  HWY_INLINE explicit Walk(const Edge& edge) {
    // Which way an edge runs is a coin toss, so this is arithmetic rather than branches.
    const int32_t upward = (edge.y1 - edge.y0) >> 31;
    const int32_t x = edge.x0 ^ ((edge.x0 ^ edge.x1) & upward);
    const int32_t endX = x ^ edge.x0 ^ edge.x1;
    const int32_t leftward = (endX - x) >> 31;
    y = std::min(edge.y0, edge.y1);
    endY = std::max(edge.y0, edge.y1);
    sign = upward | 1;
    column = x >> kBlockShift;
    columnStep = leftward | 1;
    crossings = std::abs((endX >> kBlockShift) - column);

    // An upright edge gets a slope steeper than any other can have.
    const int32_t run = std::abs(endX - x);
    const int32_t upright = (run - 1) >> 31;
    const double slope = static_cast<double>((endY - y) | (upright & INT32_MAX)) / (run - upright);
    const int32_t toBorder = ((x ^ ~leftward) & kBlockMask) + 1 + leftward;
    constexpr double kExitUnit = 1 << kExitShift;
    exit =
        (int64_t{y} * 2 + 1) * (1 << (kExitShift - 1)) + static_cast<int64_t>(toBorder * slope * kExitUnit);
    exitStep = static_cast<int64_t>(slope * (kExitUnit * (1 << kBlockShift)) + 0.5);
    dropPerPixel = static_cast<float>(slope * kSubpixels);
  }

  HWY_INLINE int32_t exitAfter(int32_t columns) const {
    return static_cast<int32_t>(std::min<int64_t>(endY, (exit + columns * exitStep) >> kExitShift));
  }

  void skip(int32_t columns) {
    if (columns == 0) return;
    y = exitAfter(columns - 1);
    exit += columns * exitStep;
    column += columns * columnStep;
    crossings -= columns;
  }
};

class Accumulator {
 public:
  explicit Accumulator(const CoverageGrid::State& state)
      : cells_(*state.cells),
        left_(state.window.left * kSubpixels),
        top_(state.window.top * kSubpixels),
        width_(state.window.width() * kSubpixels),
        height_(state.window.height() * kSubpixels),
        slotsUsed_(state.slotsUsed) {}

  HWY_INLINE void add(Edge edge) {
    edge = {edge.x0 - left_, edge.y0 - top_, edge.x1 - left_, edge.y1 - top_};
    Walk walk(edge);
    const auto furthest = [](int32_t a, int32_t b) { return std::max<uint32_t>(a, b); };
    if (HWY_UNLIKELY(furthest(edge.x0, edge.x1) >= static_cast<uint32_t>(width_) ||
                     furthest(edge.y0, edge.y1) >= static_cast<uint32_t>(height_))) {
      if (!trimToWindow(walk)) return;
    }
    addPieces(walk);
  }

  uint32_t slotsUsed() const { return slotsUsed_; }

 private:
  // False if nothing is left to walk.
  HWY_INLINE bool trimToWindow(Walk& walk) {
    const int32_t lastColumn = (width_ >> kBlockShift) - 1;
    const bool rightward = walk.columnStep > 0;
    const int32_t first = std::max(0, rightward ? -walk.column : walk.column - lastColumn);
    const int32_t last = std::min(walk.crossings, rightward ? lastColumn - walk.column : walk.column);
    if (rightward && first > 0) {
      addFromLeft(walk.y, first > walk.crossings ? walk.endY : walk.exitAfter(first - 1), walk.sign);
    } else if (!rightward && last < walk.crossings) {
      addFromLeft(last < 0 ? walk.y : walk.exitAfter(last), walk.endY, walk.sign);
    }

    int32_t entry = first;
    for (int32_t beyond = last + 1; entry < beyond;) {
      const int32_t middle = (entry + beyond) / 2;
      if (walk.exitAfter(middle) < 0) {
        entry = middle + 1;
      } else {
        beyond = middle;
      }
    }
    if (entry > last) return false;
    walk.crossings = last;
    walk.skip(entry);
    walk.y = std::max(walk.y, 0);
    return walk.y < height_;
  }

  HWY_INLINE void addFromLeft(int32_t from, int32_t to, int32_t sign) {
    to = std::min(to, height_);
    for (int32_t y = std::max(from, 0); y < to;) {
      const int32_t next = std::min(to, (y | (kSubpixels - 1)) + 1);
      cells_.fromLeft[y >> kSubpixelShift] += (next - y) * sign;
      y = next;
    }
  }

  // Level edges add nothing, but walk all the same: the sweep relies on their touching the blocks they cross.
  HWY_INLINE void addPieces(Walk walk) {
    alignas(64) static constexpr float kColumnsToExit[2][kBlockPixels] = {
        {3, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1, 0, 0, 0, 0}, {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3}};
    alignas(16) static constexpr int32_t kRowTops[4] = {0, kSubpixels, 2 * kSubpixels, 3 * kSubpixels};
    // Adding this rounds a float to a whole number, which then stands in its low bits.
    constexpr float kRounder = 0x1.8p23F;

    // The formula gives the area ahead of the edge. For one that runs left, the area to its right is the
    // rest.
    const int32_t leftward = walk.columnStep < 0;
    const auto aheadFactor = hn::Set(kReals, static_cast<float>(walk.sign * walk.columnStep));
    const auto heightFactor = hn::Set(kReals, static_cast<float>(walk.sign * leftward));
    const auto negated = hn::Set(kSums, walk.sign >> 1);
    const auto drop = hn::Set(kReals, walk.dropPerPixel);
    const auto halfRun = hn::Set(kReals, 0.5F / (walk.dropPerPixel + 1e-20F));
    const uint32_t tilesAcross = static_cast<uint32_t>(width_) >> (kSubpixelShift + kTileShift);

    do {
      const int32_t blockTop = walk.y & ~kBlockMask;
      const int32_t blockBottom = blockTop + kBlockMask + 1;
      const int32_t leaving = walk.exitAfter(0);
      const int32_t nextY = std::min(leaving, blockBottom);

      const uint32_t row = static_cast<uint32_t>(walk.y) >> kBlockShift;
      const auto column = static_cast<uint32_t>(walk.column);
      const uint32_t slot = touch(row / 8 * tilesAcross + column / 8, row % 8 * 8 + column % 8);

      const auto from = hn::Set(kSums, walk.y - blockTop);
      const auto to = hn::Set(kSums, nextY - blockTop);
      const auto exit = hn::Set(kReals, static_cast<float>(walk.exit - (int64_t{blockTop} << kExitShift))) *
                        hn::Set(kReals, 1.0F / (1 << kExitShift));
      for (int i = 0; i < kBlockPixels; i += kWidth) {
        const auto rowTop = hn::LoadDup128(kSums, kRowTops + i % 4);
        const auto topSum = hn::Max(rowTop, from);
        const auto bottomSum = hn::Max(topSum, hn::Min(rowTop + hn::Set(kSums, kSubpixels), to));
        const auto top = hn::ConvertTo(kReals, topSum);
        const auto bottom = hn::ConvertTo(kReals, bottomSum);

        // The heights at which the line enters and leaves each pixel's column. Above the first the whole
        // width of the pixel is ahead of it, and between them a trapezium.
        const auto leaves = exit - hn::Load(kReals, kColumnsToExit[leftward] + i) * drop;
        const auto in = hn::Min(hn::Max(leaves - drop, top), bottom);
        const auto out = hn::Min(hn::Max(leaves, top), bottom);
        const auto ahead = (in - top) + (out - in) * halfRun * ((leaves - in) + (leaves - out));
        const auto rounded =
            ahead * aheadFactor + ((bottom - top) * heightFactor + hn::Set(kReals, kRounder));
        int32_t* const areas = cells_.areas[slot] + i;
        const auto before = hn::Load(kSums, areas) - hn::Set(kSums, std::bit_cast<int32_t>(kRounder));
        hn::Store(before + hn::BitCast(kSums, rounded), kSums, areas);

        if (i < 4) {
          int32_t* const carries = cells_.carries[slot] + i;
          const auto height = hn::Xor(bottomSum - topSum, negated) - negated;
          hn::Store(hn::Load(kRows, carries) + firstColumn(height), kRows, carries);
        }
      }

      const int32_t sideways = -static_cast<int32_t>(leaving <= blockBottom);
      walk.y = nextY;
      walk.column += walk.columnStep & sideways;
      walk.exit += walk.exitStep & sideways;
      walk.crossings += sideways;
    } while (walk.crossings >= 0 && walk.y < height_);
  }

  template <typename Sums>
  static HWY_INLINE hn::Vec<decltype(kRows)> firstColumn(Sums sums) {
    if constexpr (std::is_same_v<Sums, hn::Vec<decltype(kRows)>>) {
      return sums;
    } else {
      return firstColumn(hn::LowerHalf(sums));
    }
  }

  // Slots are handed out in order of first touch, so a shape's cells stay together in the cache.
  HWY_INLINE uint32_t touch(uint32_t tile, uint32_t block) {
    uint32_t& slot = cells_.slots[size_t{tile} * 64 + block];
    const uint32_t fresh = slot == 0;
    slotsUsed_ += fresh;
    const uint32_t taken = slot | (slotsUsed_ & -fresh);
    slot = taken;
    cells_.touched[tile] |= Blocks{1} << block;
    return taken;
  }

  CoverageGrid::Cells& cells_;
  int32_t left_, top_, width_, height_;
  uint32_t slotsUsed_;
};

}  // namespace karat::HWY_NAMESPACE::coverage

namespace karat::HWY_NAMESPACE {

inline void accumulateEdges(CoverageGrid::State& state, std::span<const Edge> edges) {
  coverage::Accumulator accumulator(state);
  for (const Edge& edge : edges) accumulator.add(edge);
  state.slotsUsed = accumulator.slotsUsed();
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
