// A parallel counting sort. Each chunk of consecutive shapes lists and counts its own visits to cells; the
// counts then tell every chunk where its entries go, which keeps drawing order without any locking.
#include "kernel/draw/binning.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <vector>

#include "kernel/base/parallel.h"

namespace karat {
namespace {

constexpr size_t kFewestShapesPerChunk = 1024;
constexpr size_t kVisitsPerPage = size_t{1} << 14;

struct Visit {
  uint32_t cell;
  uint32_t shape;
};

struct Chunk {
  std::vector<Buffer<Visit>> pages;  // all full but the last
  size_t visitCount = 0;
  Buffer<uint32_t> perCell;  // first its count of visits, then its offset within the cell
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
bool listVisits(std::span<const Shape> shapes, IndexRange range, const Grid& grid, Chunk& chunk,
                std::atomic<ptrdiff_t>& room, const Cancellation& cancellation) {
  chunk.perCell = Buffer<uint32_t>(grid.cellCount());
  uint32_t* const counts = chunk.perCell.data();
  std::memset(counts, 0, grid.cellCount() * sizeof(uint32_t));

  const PixelRect region = grid.region;
  const int shift = grid.cellShift;
  const int columns = grid.columns();
  Visit* next = nullptr;
  Visit* pageEnd = nullptr;
  const auto turnPage = [&] {
    cancellation.throwIfFired();
    if (next && room.fetch_sub(kVisitsPerPage) < static_cast<ptrdiff_t>(kVisitsPerPage)) return false;
    next = chunk.pages.emplace_back(kVisitsPerPage).data();
    pageEnd = next + kVisitsPerPage;
    return true;
  };
  const auto visitRow = [&](uint32_t shape, int row, int firstColumn, int lastColumn) {
    for (int column = firstColumn; column <= lastColumn; ++column) {
      if (next == pageEnd && !turnPage()) return false;
      const auto cell = static_cast<uint32_t>(row * columns + column);
      *next++ = {cell, shape};
      ++counts[cell];
    }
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
    } else if (pageEnd - next >= 4 && right - left <= 1 && bottom - top <= 1) {
      // Whether a small shape straddles a border is a coin toss, so this path has no branch to mispredict.
      const auto cell = static_cast<uint32_t>(top * columns + left);
      const auto wide = static_cast<uint32_t>(right - left);
      const auto tall = static_cast<uint32_t>(bottom - top);
      const auto visitIf = [&](uint32_t wanted, uint32_t offset) {
        *next = {cell + offset, index};
        next += wanted;
        counts[cell + offset * wanted] += wanted;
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
  chunk.visitCount = chunk.pages.size() * kVisitsPerPage - static_cast<size_t>(pageEnd - next);
  return true;
}

Buffer<uint32_t> placeChunks(std::span<Chunk> chunks, size_t cellCount) {
  Buffer<uint32_t> starts(cellCount + 1);
  parallelFor(cellCount, (size_t{1} << 18) / chunks.size(), [&](size_t begin, size_t end) {
    uint32_t* const totals = starts.data() + 1;
    std::fill(totals + begin, totals + end, 0);
    for (Chunk& chunk : chunks) {
      uint32_t* const perCell = chunk.perCell.data();
      for (size_t cell = begin; cell < end; ++cell)
        totals[cell] += std::exchange(perCell[cell], totals[cell]);
    }
  });
  starts[0] = 0;
  for (size_t cell = 0; cell < cellCount; ++cell) starts[cell + 1] += starts[cell];
  return starts;
}

void writeEntries(Chunk& chunk, Bins& bins) {
  uint32_t* const cursors = chunk.perCell.data();
  uint32_t* const entries = bins.entries.data();
  for (size_t cell = 0; cell < chunk.perCell.size(); ++cell) cursors[cell] += bins.starts[cell];
  size_t left = chunk.visitCount;
  for (const Buffer<Visit>& page : chunk.pages) {
    for (const Visit visit : std::span(page.data(), std::min(left, kVisitsPerPage))) {
      entries[cursors[visit.cell]++] = visit.shape;
    }
    left -= std::min(left, kVisitsPerPage);
  }
}

}  // namespace

std::optional<Bins> binShapes(std::span<const Shape> shapes, const Grid& grid, size_t mostEntries,
                              const Cancellation& cancellation) {
  const auto threads = static_cast<size_t>(threadCount());
  std::vector<Chunk> chunks(
      std::clamp<size_t>(shapes.size() / kFewestShapesPerChunk, 1, threads > 1 ? 2 * threads : 1));
  const auto chunkStart = [&](size_t chunk) {
    return static_cast<uint32_t>(shapes.size() * chunk / chunks.size());
  };

  std::atomic<ptrdiff_t> room = static_cast<ptrdiff_t>(mostEntries);
  std::atomic<bool> fits = true;
  parallelFor(chunks.size(), 1, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end && fits; ++i) {
      if (!listVisits(shapes, {chunkStart(i), chunkStart(i + 1)}, grid, chunks[i], room, cancellation)) {
        fits = false;
      }
    }
  });
  if (!fits) return std::nullopt;

  Bins bins;
  bins.starts = placeChunks(chunks, grid.cellCount());
  const size_t entryCount = bins.starts[grid.cellCount()];
  if (entryCount > mostEntries) return std::nullopt;
  bins.entries = Buffer<uint32_t>(entryCount);
  parallelFor(chunks.size(), 1, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) writeEntries(chunks[i], bins);
  });
  return bins;
}

}  // namespace karat
