// Streams bands of rows through the scan's vector kernels. A few rows of each plane are kept, in rings that
// stay in cache, and rows of plain background are never split, filtered or summed.
#include "oracle/scan/measure.h"

#include <bit>
#include <mutex>

#include "kernel/base/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracle/scan/measure.cpp"
#include <hwy/foreach_target.h>

#include "oracle/scan/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {
namespace {

class BandScanner {
 public:
  BandScanner(const FrameView& frame, const InkRule& rule, const RowReader& alsoRead)
      : frame_(frame),
        rule_(rule),
        alsoRead_(alsoRead),
        layout_{frame.width},
        memory_(kAllPlanes * layout_.pitch) {
    for (size_t index = 0; index < kAllPlanes; ++index) {
      std::memset(plane(index) - kMargin, 0, kMargin);
      std::memset(plane(index) + layout_.padded, 0, kMargin);
    }
    for (size_t c = 0; c < RowLayout::kPlanes; ++c) {
      std::memset(plane(kBlankRow + c) - kMargin, c < 4 ? rule.background[c] : 0, layout_.pitch);
    }
    std::memset(plane(kColumnCounts), 0, layout_.padded);
  }

  // `top` is the first row of a cell.
  ScanSums scan(int64_t top, int64_t bottom, CellGrid& grid, const Cancellation& cancellation) {
    top_ = top;
    bottom_ = bottom;
    nextToSplit_ = std::max<int64_t>(top - 1 - kThinReach, 0);
    filter(top - 1);
    filter(top);
    for (int64_t y = top; y < bottom; y += kCellSide) {
      for (int64_t row = y + 1; row <= y + kCellSide; ++row) filter(row);
      sumCells(y, grid);
      if ((y - top) % kRowsBetweenFlushes == kRowsBetweenFlushes - kCellSide) {
        flushColumnCounts();
        cancellation.throwIfFired();
      }
    }
    flushColumnCounts();
    return sums_;
  }

 private:
  static constexpr size_t kMargin = 64;
  static constexpr size_t kSplitRows = 2 * kThinReach + 1;
  static constexpr size_t kFilteredRows = kCellSide + 2;
  // Where each group of planes starts.
  static constexpr size_t kFilteredRing = kSplitRows * RowLayout::kPlanes;
  static constexpr size_t kBlankRow = kFilteredRing + 2 * kFilteredRows;
  static constexpr size_t kColumnCounts = kBlankRow + RowLayout::kPlanes;
  static constexpr size_t kAllPlanes = kColumnCounts + 1;
  // A column's count has 8 bits, and splitting runs a few rows ahead.
  static constexpr int64_t kRowsBetweenFlushes = 240;

  struct SplitRow {
    const uint8_t* planes = nullptr;
    bool opaque = false;
  };
  struct FilteredRow {
    const uint8_t* edges = nullptr;
    const uint8_t* thins = nullptr;
  };

  uint8_t* plane(size_t index) { return memory_.data() + index * layout_.pitch + kMargin; }
  const uint8_t* zeros() { return plane(kBlankRow + RowLayout::kInkPlane); }

  // A row is blank if its first pixel is the background and every other equals the one before.
  bool isBlank(const uint8_t* pixels) const {
    for (size_t c = 0; c < 4; ++c) {
      if (premultiplied(pixels[c], c < 3 ? pixels[3] : 255) != rule_.background[c]) return false;
    }
    return std::memcmp(pixels, pixels + 4, 4 * (layout_.width - 1)) == 0;
  }

  void split(int64_t y) {
    const uint8_t* pixels = frame_.row(y);
    const bool own = y >= top_ && y < bottom_;
    if (own && alsoRead_) alsoRead_(y);
    if (isBlank(pixels)) {
      split_[y % kSplitRows] = {plane(kBlankRow), rule_.background[3] == 255};
      return;
    }
    uint8_t* planes = plane(y % kSplitRows * RowLayout::kPlanes);
    split_[y % kSplitRows] = {planes, splitRow(layout_, rule_, pixels, planes)};
    if (own) {
      sumInkRow(layout_, rule_, y, planes + RowLayout::kInkPlane * layout_.pitch, plane(kColumnCounts),
                sums_);
    }
  }

  FilteredRow& filtered(int64_t y) { return filtered_[(y + 1) % kFilteredRows]; }

  void filter(int64_t y) {
    filtered(y) = {zeros(), zeros()};
    const int64_t last = int64_t{frame_.height} - 1;
    if (y < 0 || y > last) return;
    while (nextToSplit_ <= std::min(y + kThinReach, last)) split(nextToSplit_++);

    bool opaque = true;
    bool blank = true;
    const auto planesAt = [&](int64_t offset) {
      const SplitRow& row = split_[std::clamp<int64_t>(y + offset, 0, last) % kSplitRows];
      opaque = opaque && row.opaque;
      blank = blank && row.planes == plane(kBlankRow);
      return row.planes;
    };
    const RowNeighbours rows{planesAt(-2), planesAt(-1), planesAt(0), planesAt(1), planesAt(2)};
    if (blank) return;
    uint8_t* edges = plane(kFilteredRing + 2 * ((y + 1) % kFilteredRows));
    uint8_t* thins = edges + layout_.pitch;
    (opaque ? filterRow<3> : filterRow<4>)(layout_, rule_, rows, frame_.row(std::min(nextToSplit_ + 1, last)),
                                           edges, thins);
    filtered(y) = {edges, thins};
  }

  void sumCells(int64_t y, CellGrid& grid) {
    const auto row = static_cast<int>(y / kCellSide);
    grid.clearRow(row);
    CellRows rows;
    for (int64_t i = 0; i < kCellSide; ++i) rows.edges[i] = filtered(y + i).edges;
    for (int64_t i = 0; i < kCellSide + 2; ++i) rows.thins[i] = filtered(y + i - 1).thins;
    if (std::ranges::count(rows.edges, zeros()) < kCellSide) sumCellRow(layout_, rows, grid, row, sums_);
  }

  void flushColumnCounts() {
    uint8_t* counts = plane(kColumnCounts);
    uint32_t left = 0, right = frame_.width;
    while (left < right && counts[left] == 0) ++left;
    while (left < right && counts[right - 1] == 0) --right;
    if (left == right) return;
    sums_.left = std::min(sums_.left, left);
    sums_.right = std::max(sums_.right, right);
    uint64_t moment = 0;
    for (uint32_t x = left; x < right; ++x) moment += uint64_t{x} * counts[x];
    sums_.paintedTimesX += moment;
    std::memset(counts, 0, layout_.padded);
  }

  const FrameView frame_;
  const InkRule rule_;
  const RowReader& alsoRead_;
  const RowLayout layout_;
  Buffer<uint8_t> memory_;
  SplitRow split_[kSplitRows];
  FilteredRow filtered_[kFilteredRows];
  int64_t top_ = 0;
  int64_t bottom_ = 0;
  int64_t nextToSplit_ = 0;
  ScanSums sums_;
};

}  // namespace

ScanSums measureBand(const FrameView& frame, const InkRule& rule, int64_t top, int64_t bottom, CellGrid& grid,
                     const Cancellation& cancellation, const RowReader& alsoRead) {
  return BandScanner(frame, rule, alsoRead).scan(top, bottom, grid, cancellation);
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(measureBand);
HWY_EXPORT(readCellRow);

namespace {

CellGrid gridFor(uint32_t width, uint32_t height) {
  const auto cellsIn = [](uint32_t pixels) { return static_cast<int>((pixels - 1) / kCellSide + 1); };
  return {cellsIn(width), cellsIn(height)};
}

// All but the edge energy, of the tile whose first pixel is (x, y).
ScanSums sumsOfTile(const uint32_t* record, uint32_t x, uint32_t y) {
  const uint64_t painted = record[kTallyPainted];
  ScanSums sums{.lit = record[kTallyLit],
                .painted = painted,
                .paintedTimesX = record[kTallyPaintedTimesX] + painted * x,
                .paintedTimesY = record[kTallyPaintedTimesY] + painted * y,
                .inkSquared = record[kTallyInkSquared],
                .edgeSquared = record[kTallyEdgeSquared]};
  if (painted == 0) return sums;
  const uint64_t columns = record[kTallyPaintedColumns] | uint64_t{record[kTallyPaintedColumns + 1]} << 32;
  sums.left = x + std::countr_zero(columns);
  sums.top = y + std::countr_zero(record[kTallyPaintedRows]);
  sums.right = x + std::bit_width(columns);
  sums.bottom = y + std::bit_width(record[kTallyPaintedRows]);
  return sums;
}

}  // namespace

void ScanSums::add(const ScanSums& other) {
  lit += other.lit;
  painted += other.painted;
  paintedTimesX += other.paintedTimesX;
  paintedTimesY += other.paintedTimesY;
  left = std::min(left, other.left);
  top = std::min(top, other.top);
  right = std::max(right, other.right);
  bottom = std::max(bottom, other.bottom);
  inkSquared += other.inkSquared;
  edgeSquared += other.edgeSquared;
  edgeEnergy += other.edgeEnergy;
}

Measurement measure(const FrameView& frame, const InkRule& rule, const Cancellation& cancellation,
                    const RowReader& alsoRead) {
  Measurement result{{}, gridFor(frame.width, frame.height)};
  CellGrid& grid = result.grid;

  // A band also reads a few rows of its neighbours, so it should not be too short.
  constexpr size_t kCellsPerTask = 4096;
  constexpr size_t kLeastCellRowsPerTask = 12;
  std::mutex mutex;
  parallelFor(grid.rows(), std::max(kCellsPerTask / grid.columns(), kLeastCellRowsPerTask),
              [&](size_t begin, size_t end) {
                cancellation.throwIfFired();
                const size_t bottom = std::min<size_t>(end * kCellSide, frame.height);
                const ScanSums band = HWY_DYNAMIC_DISPATCH(measureBand)(frame, rule, begin * kCellSide,
                                                                        bottom, grid, cancellation, alsoRead);
                const std::lock_guard lock(mutex);
                result.sums.add(band);
              });
  return result;
}

Measurement measure(const Tallies& tallies) {
  Measurement result{{}, gridFor(tallies.width, tallies.height)};
  for (int row = 0; row < result.grid.rows(); ++row) {
    const uint32_t y = row * kCellSide;
    const uint32_t* records = &tallies.records[size_t{y / kTallyHeight} * tallies.columns() * kTallyWords];
    for (uint32_t tile = 0; tile < tallies.columns() && y % kTallyHeight == 0; ++tile)
      result.sums.add(sumsOfTile(records + tile * kTallyWords, tile * kTallyWidth, y));
    result.grid.clearRow(row);
    result.sums.edgeEnergy += HWY_DYNAMIC_DISPATCH(readCellRow)(records, result.grid, row);
  }
  return result;
}

bool talliesAreRight(const FrameView& frame, const Tallies& tallies) {
  return measure(tallies) == measure(frame, tallies.rule);
}

}  // namespace karat
#endif
