// Cells -> the long, thin runs among them, and the point where those converge.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "oracle/scan/cell.h"

namespace karat {

struct Runs {
  uint64_t thin = 0;             // summed over the cells that belong to a run
  std::vector<CellLine> sample;  // at most a few hundred of those cells, spread over all of them
};

// A cell belongs to a run if the cells along its line carry that line on for 32 px or so.
Runs findRuns(const CellGrid& grid);

struct Convergence {
  double x = 0;
  double y = 0;
};

// The point that a good share of the lines aim at, from three directions or more.
std::optional<Convergence> findConvergence(std::span<const CellLine> lines);

}  // namespace karat
