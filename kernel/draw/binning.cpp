// A counting sort for each chunk of consecutive shapes: it lists and counts its visits to cells, and the
// counts then tell it where each entry goes.
#include "kernel/draw/binning.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <numeric>

#include "kernel/base/growing.h"
#include "kernel/base/parallel.h"
#include "kernel/base/scratch.h"

namespace karat {
namespace {

constexpr size_t kFewestShapesToShare = 1536;
constexpr size_t kFewestShapesPerChunk = 512;
// A chunk of this many is sorted within the L2 cache.
constexpr size_t kShapesInCache = 32'768;
constexpr size_t kVisitsBetweenChecks = 2048;
constexpr int kVisitsAtOnce = 4;
// Most of a chunk's lists are no longer than this, and copying a fixed number takes no branch.
constexpr size_t kEntriesCopiedAtOnce = 8;

struct Visit {
  uint32_t cell;
  uint32_t shape;
};

// Where a long, slanted shape crosses each row of cells. Its bounds alone would be mostly empty.
class Slant {
 public:
  static bool helps(const Shape& shape) {
    const uint kind = shape.style & kKindMask;
    return (kind == kBox || kind == kCapsule || kind == kGlowSegment || kind == kInDepth) &&
           std::abs(shape.axisY) * 1024 > std::abs(shape.axisX);
  }

  Slant(const Shape& shape, const Grid& grid) : cellShift_(grid.cellShift) {
    const double inverseAxisY = 1.0 / shape.axisY;
    const double slope = shape.axisX * inverseAxisY;
    const double halfSide = 0.5 * grid.cellSide();
    const double slack = kCullingSlack * (1 + std::abs(slope));
    halfSpan_ = shape.girth * kCullingGrowth * std::abs(inverseAxisY) + std::abs(slope) * halfSide + slack;
    firstRowX_ = (double{shape.x} - grid.region.left) + slope * (grid.region.top + halfSide - shape.y);
    stepX_ = slope * grid.cellSide();
  }

  int firstColumn(int row) const { return column(firstRowX_ + stepX_ * row - halfSpan_); }
  int lastColumn(int row) const { return column(firstRowX_ + stepX_ * row + halfSpan_); }

 private:
  // Shapes are small enough, and helps() keeps slopes gentle enough, for x to fit an int.
  int column(double x) const { return static_cast<int>(x) >> cellShift_; }

  int cellShift_;
  double halfSpan_;
  double firstRowX_;
  double stepX_;
};

// Returns false once all chunks together have passed the limit.
bool listVisits(std::span<const Shape> shapes, IndexRange range, const Grid& grid, Growing<Visit>& visits,
                std::atomic<ptrdiff_t>& room, const Cancellation& cancellation) {
  const PixelRect region = grid.region;
  const int shift = grid.cellShift;
  const int columns = grid.columns();
  // A page may be overrun by one row.
  const size_t pageRoom = kVisitsBetweenChecks + static_cast<size_t>(columns) + kVisitsAtOnce;
  Visit* next = visits.makeRoom(pageRoom);
  Visit* pageEnd = next + kVisitsBetweenChecks;
  const auto takeIn = [&] {
    const ptrdiff_t written = next - (pageEnd - kVisitsBetweenChecks);
    visits.advance(static_cast<size_t>(written));
    cancellation.throwIfFired();
    return (room -= written) >= 0;
  };
  const auto hasRoom = [&] {
    if (next < pageEnd) [[likely]]
      return true;
    if (!takeIn()) return false;
    next = visits.makeRoom(pageRoom);
    pageEnd = next + kVisitsBetweenChecks;
    return true;
  };
  // The length of a row is hard to foresee, so it writes more visits than most rows have, and keeps those it
  // needs.
  const auto visitRow = [&](uint32_t shape, int row, int firstColumn, int lastColumn) {
    if (!hasRoom()) return false;
    const int count = std::max(lastColumn - firstColumn + 1, 0);
    const auto cell = static_cast<uint32_t>(row * columns + firstColumn);
    int done = 0;
    do {
      for (int i = 0; i < kVisitsAtOnce; ++i)
        next[done + i] = {cell + static_cast<uint32_t>(done + i), shape};
    } while ((done += kVisitsAtOnce) < count);
    next += count;
    return true;
  };

  for (uint32_t index = range.begin; index < range.end; ++index) {
    const Shape& shape = shapes[index];
    const PixelRect bounds = intersect(boundsOf(shape), region);
    if (bounds.empty()) continue;
    const int left = (bounds.left - region.left) >> shift;
    const int right = (bounds.right - 1 - region.left) >> shift;
    const int top = (bounds.top - region.top) >> shift;
    const int bottom = (bounds.bottom - 1 - region.top) >> shift;

    if (Slant::helps(shape) && left != right && top != bottom) {
      const Slant slant(shape, grid);
      for (int row = top; row <= bottom; ++row) {
        const int first = std::max(left, slant.firstColumn(row));
        if (!visitRow(index, row, first, std::min(right, slant.lastColumn(row)))) return false;
      }
    } else if (right - left <= 1 && bottom - top <= 1) {
      // Whether a small shape straddles a border is a coin toss, so this path has no branch to mispredict.
      if (!hasRoom()) return false;
      const auto cell = static_cast<uint32_t>(top * columns + left);
      const auto wide = static_cast<uint32_t>(right - left);
      const auto tall = static_cast<uint32_t>(bottom - top);
      const auto visitIf = [&](uint32_t wanted, uint32_t offset) {
        *next = {cell + offset, index};
        next += wanted;
      };
      visitIf(1, 0);
      visitIf(wide, 1);
      visitIf(tall, columns);
      visitIf(wide & tall, columns + 1);
    } else {
      for (int row = top; row <= bottom; ++row) {
        if (!visitRow(index, row, left, right)) return false;
      }
    }
  }
  return takeIn();
}

void binChunk(std::span<const Shape> shapes, IndexRange range, const Grid& grid, Bins& bins,
              std::atomic<ptrdiff_t>& room, const Cancellation& cancellation) {
  thread_local Scratch<Growing<Visit>> ownVisits;
  Growing<Visit>& visits = *ownVisits;
  visits.clear();
  const size_t cellCount = grid.cellCount();
  bins.starts = Buffer<uint32_t>(cellCount + 1);
  std::ranges::fill(bins.starts, 0);
  // Each holds its cell's count, then its start, and at last its end, which is the start of the next.
  uint32_t* const cursors = bins.starts.data() + 1;
  if (listVisits(shapes, range, grid, visits, room, cancellation)) {
    for (const Visit visit : visits.values()) ++cursors[visit.cell];
    std::exclusive_scan(cursors, cursors + cellCount, cursors, 0U);
    bins.entries = Buffer<uint32_t>(visits.size() + kEntriesCopiedAtOnce);
    uint32_t* const entries = bins.entries.data();
    for (const Visit visit : visits.values()) entries[cursors[visit.cell]++] = visit.shape;
  }
  visits.clear();
}

}  // namespace

size_t ChunkedBins::entryCount() const {
  size_t count = 0;
  for (const Bins& chunk : chunks) count += chunk.starts.end()[-1];
  return count;
}

Bins ChunkedBins::join(size_t begin, size_t end) const {
  size_t count = 0;
  for (const Bins& chunk : chunks) {
    count += chunk.starts[end] - chunk.starts[begin];
    __builtin_prefetch(&chunk.entries[chunk.starts[begin]]);
  }
  const std::shared_ptr<void> memory = allocateRecycled((count + kEntriesCopiedAtOnce) * sizeof(uint32_t));
  Bins bins{Buffer<uint32_t>(end - begin + 1), {memory, count}};
  uint32_t* const entries = bins.entries.data();
  uint32_t next = bins.starts[0] = 0;
  for (size_t cell = begin; cell < end; ++cell) {
    for (const Bins& chunk : chunks) {
      const std::span<const uint32_t> list = chunk.cell(cell);
      for (size_t i = 0; i == 0 || i < list.size(); i += kEntriesCopiedAtOnce)
        std::memcpy(entries + next + i, list.data() + i, kEntriesCopiedAtOnce * sizeof(uint32_t));
      next += static_cast<uint32_t>(list.size());
    }
    bins.starts[cell - begin + 1] = next;
  }
  return bins;
}

std::optional<ChunkedBins> binInChunks(std::span<const Shape> shapes, const Grid& grid, size_t mostEntries,
                                       const Cancellation& cancellation) {
  // Each chunk costs a little for every cell, so there are only as many as the threads or the cache call for.
  const auto threads = static_cast<size_t>(threadCount());
  const size_t forThreads = threads > 1 && shapes.size() >= kFewestShapesToShare
                                ? std::min(shapes.size() / kFewestShapesPerChunk, 3 * threads)
                                : 1;
  const size_t forCache = shapes.size() / std::max(kShapesInCache, 8 * grid.cellCount());
  ChunkedBins bins{std::vector<Bins>(std::max({size_t{1}, forThreads, forCache}))};
  const auto chunkStart = [&](size_t chunk) {
    return static_cast<uint32_t>(shapes.size() * chunk / bins.chunks.size());
  };

  std::atomic<ptrdiff_t> room = static_cast<ptrdiff_t>(mostEntries);
  parallelFor(bins.chunks.size(), 1, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end && room >= 0; ++i)
      binChunk(shapes, {chunkStart(i), chunkStart(i + 1)}, grid, bins.chunks[i], room, cancellation);
  });
  if (room < 0) return std::nullopt;
  return bins;
}

std::optional<Bins> binShapes(std::span<const Shape> shapes, const Grid& grid, size_t mostEntries,
                              const Cancellation& cancellation) {
  const std::optional<ChunkedBins> bins = binInChunks(shapes, grid, mostEntries, cancellation);
  if (!bins) return std::nullopt;
  return bins->join(0, grid.cellCount());
}

}  // namespace karat
