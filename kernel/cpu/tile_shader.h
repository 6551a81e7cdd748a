// Binned shapes -> finished tiles of a target, on the best instruction set allowed.
#pragma once

#include "kernel/draw/binning.h"
#include "kernel/draw/shape_sink.h"

namespace karat {

struct TileJob {
  const DrawList& list;
  const Pass& pass;
  std::span<const uint8_t* const> inputs;  // the pixels of the pass's inputs
  const Grid& grid;                        // of tiles, aligned to the canvas
  const ChunkedBins& bins;
  const Cancellation& cancellation;
  uint8_t* pixels;  // of the target

  // A list without lit shapes may have no side store to look in.
  const Light* lights() const {
    return list.side->extents().empty() ? nullptr : list.side->as<Light>(list.lights);
  }
};

// Draws the grid's cells [begin, end) into the target.
void shadeTiles(const TileJob& job, size_t begin, size_t end);

}  // namespace karat
