// Chains cells into runs. Each cell looks a bounded way along its own line, and depends on no other's answer.
#include "oracle/scan/runs.h"

#include <algorithm>
#include <atomic>

#include "kernel/base/parallel.h"

namespace karat {
namespace {

// Longer than the free part of a glyph's stroke, and shorter than a ray across a thumbnail.
constexpr float kLeastRunLength = 32;
constexpr float kMostSineBetweenCells = 0.3F;
// Where many lines cross a cell, the centre of its ink is the cell's own, up to half a cell from any line.
constexpr float kMostStray = kCellSide / 2.0F + 0.5F;
constexpr size_t kMostSampledCells = 256;

class RunFollower {
 public:
  RunFollower(const CellGrid& grid, int column, int row)
      : grid_(grid),
        line_(grid.cells[size_t{grid.columns} * row + column], column, row),
        steep_(std::abs(line_.directionY) > std::abs(line_.directionX)),
        start_(steep_ ? row : column) {}

  bool isLong() const {
    const float major = steep_ ? line_.directionY : line_.directionX;
    const float slope = (steep_ ? line_.directionX : line_.directionY) / major;
    int missing = static_cast<int>(kLeastRunLength / kCellSide * std::abs(major) + 0.5F) - 1;
    for (const int step : {1, -1}) {
      for (int at = start_ + step; missing > 0 && continuesAt(at, slope); at += step) --missing;
    }
    return missing == 0;
  }

 private:
  // Tries the two cells nearest to the line in one column, or for a steep line in one row.
  bool continuesAt(int major, float slope) const {
    const float ahead = (static_cast<float>(major) + 0.5F) * kCellSide - (steep_ ? line_.y : line_.x);
    const float minor = ((steep_ ? line_.x : line_.y) + slope * ahead) / kCellSide;
    // Shifted so that truncation rounds down.
    const int first = static_cast<int>(minor + 7.5F) - 8;
    return carriesLine(major, first) || carriesLine(major, first + 1);
  }

  bool carriesLine(int major, int minor) const {
    const int column = steep_ ? minor : major;
    const int row = steep_ ? major : minor;
    if (static_cast<uint32_t>(column) >= grid_.columns || static_cast<uint32_t>(row) >= grid_.rows)
      return false;
    const Cell& cell = grid_.cells[size_t{grid_.columns} * row + column];
    if (cell.thin == 0) return false;
    const CellLine other(cell, column, row);
    return std::abs(line_.sineTo(other)) <= kMostSineBetweenCells &&
           std::abs(line_.across(other.x, other.y)) <= kMostStray;
  }

  const CellGrid& grid_;
  const CellLine line_;
  const bool steep_;
  const int start_;
};

}  // namespace

Runs findRuns(const CellGrid& grid) {
  // Each row lists the columns of its cells that are in runs.
  Buffer<uint32_t> columns(grid.cells.size());
  std::vector<uint32_t> counts(grid.rows);
  std::atomic<uint64_t> thin = 0;
  constexpr size_t kCellsPerTask = 8192;
  parallelFor(grid.rows, kCellsPerTask / grid.columns + 1, [&](size_t begin, size_t end) {
    uint64_t thinHere = 0;
    for (size_t row = begin; row < end; ++row) {
      const size_t first = row * grid.columns;
      uint32_t count = 0;
      for (uint32_t column = 0; column < grid.columns; ++column) {
        const uint16_t cellThin = grid.cells[first + column].thin;
        if (cellThin == 0 || !RunFollower(grid, static_cast<int>(column), static_cast<int>(row)).isLong())
          continue;
        thinHere += cellThin;
        columns[first + count++] = column;
      }
      counts[row] = count;
    }
    thin += thinHere;
  });

  Runs runs{thin};
  size_t all = 0;
  for (const uint32_t count : counts) all += count;
  const size_t wanted = std::min(all, kMostSampledCells);
  size_t row = 0, before = 0;
  for (size_t i = 0; i < wanted; ++i) {
    // One from each equal share. The offset within it varies, or a regular picture could show only one ray.
    const size_t index = i * all / wanted + i * 2654435761U % (all / wanted);
    while (index >= before + counts[row]) before += counts[row++];
    const uint32_t column = columns[row * grid.columns + index - before];
    runs.sample.emplace_back(grid.cells[row * grid.columns + column], column, row);
  }
  return runs;
}

}  // namespace karat
