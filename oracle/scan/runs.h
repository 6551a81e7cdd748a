// Cells -> those that belong to long, thin runs.
#pragma once

#include <cstdint>
#include <vector>

#include "oracle/scan/cell.h"

namespace karat {

// A cell is in a run if cells that carry its line on follow without a gap, ahead and behind together, for
// about 32 px: longer than the free part of a glyph's stroke, and shorter than a ray across a thumbnail. That
// takes three more cells, or two on a slant.
inline constexpr int kRunReach = CellGrid::kBorder;
inline constexpr int kLeastMajorToNeedThree = Cell::kDirectionUnit * 7 / 8;
// A cell carries a line on if their directions are within 20 degrees...
inline constexpr int kLeastCosineInRun = Cell::kDirectionUnit * 94 / 100;
// ...and its centre is near the line. Where many lines cross a cell, the centre of its ink is the cell's own,
// half a cell from some of them.
inline constexpr int kMostStrayInRun = Cell::kPositionUnit * (kCellSide + 1) / 2;

struct CellIndex {
  int column = 0;
  int row = 0;
};

struct Runs {
  uint64_t energy = 0;
  std::vector<CellIndex> sample;  // a bounded number of the cells, spread over all of them
};

Runs findRuns(const CellGrid& grid);

}  // namespace karat
