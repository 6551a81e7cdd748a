// Runs -> the point where they converge.
#pragma once

#include <optional>

#include "oracle/scan/runs.h"

namespace karat {

struct Convergence {
  double x = 0;
  double y = 0;
};

// The point that a good share of the runs aim at, from more directions than chance would explain.
std::optional<Convergence> findConvergence(const CellGrid& grid, const Runs& runs);

}  // namespace karat
