// Shapes -> for each cell of a grid, the shapes that may put ink there, in drawing order. Listing a shape
// that draws nothing in a cell is harmless, so lanes are free to choose their own cell size.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernel/base/cancellation.h"
#include "kernel/draw/draw_list.h"

namespace karat {

// Square cells from the top left of a region, row by row.
struct Grid {
  PixelRect region;
  int cellShift = 0;  // log2 of a cell's side

  int cellSide() const { return 1 << cellShift; }
  int columns() const { return (region.width() + cellSide() - 1) >> cellShift; }
  int rows() const { return (region.height() + cellSide() - 1) >> cellShift; }
  size_t cellCount() const { return static_cast<size_t>(columns()) * static_cast<size_t>(rows()); }
};

struct Bins {
  Buffer<uint32_t> starts;   // into entries: one for each cell, and then the end
  Buffer<uint32_t> entries;  // indices into the shapes that were binned

  std::span<const uint32_t> cell(size_t index) const {
    return {entries.data() + starts[index], entries.data() + starts[index + 1]};
  }
};

// The bins of each chunk of consecutive shapes. They stay apart until they are needed, so that no two threads
// ever write to one list, and none waits while the counts are summed.
struct ChunkedBins {
  std::vector<Bins> chunks;

  size_t entryCount() const;
  // The bins of cells [begin, end), numbered from 0.
  Bins join(size_t begin, size_t end) const;
};

// These give up early, with nothing, if there would be more than `mostEntries`. That bounds memory however
// many shapes overlap; the caller then takes a smaller region or fewer shapes.
std::optional<ChunkedBins> binInChunks(std::span<const Shape> shapes, const Grid& grid, size_t mostEntries,
                                       const Cancellation& cancellation);
std::optional<Bins> binShapes(std::span<const Shape> shapes, const Grid& grid, size_t mostEntries,
                              const Cancellation& cancellation);

}  // namespace karat
