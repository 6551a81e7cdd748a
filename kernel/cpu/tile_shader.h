// Binned shapes -> finished RGBA8 tiles, on the best instruction set allowed.
#pragma once

#include "kernel/draw/binning.h"
#include "kernel/draw/shape_sink.h"

namespace karat {

struct TileJob {
  const Shape* shapes;
  const GlowLadder* ladders;
  uint32_t background;
  const Grid& grid;  // of tiles
  const Bins& bins;
  const Cancellation& cancellation;
  Frame& frame;
};

// Draws the grid's cells [begin, end) into the frame.
void shadeTiles(const TileJob& job, size_t begin, size_t end);

}  // namespace karat
