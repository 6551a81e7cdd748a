// The short ways from a scene to its cells, and from cells to text.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "kernel/cells/grid.h"
#include "tests/support/errors.h"
#include "tests/support/scenes.h"

namespace karat::test {

using Rows = std::vector<std::string>;

struct Screen {
  CellGrid grid;
  Graphemes graphemes;

  const Cell& at(uint32_t x, uint32_t y) const { return grid.row(y)[x]; }
  Rows rows() const;
};

// Of the screen of its first item, or else of that item's first sprite.
Screen screenOf(const v1::Scene& scene, double time = 0);

// `fields` is the inside of a CellBuffer.
Screen bufferOf(const std::string& fields, double time = 0);

v1::View viewAt(double time);

std::string digestOf(const v1::Scene& scene, const v1::View& view = {});

}  // namespace karat::test
