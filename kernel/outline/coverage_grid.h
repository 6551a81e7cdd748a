// Edges -> exact areas, summed in integers -> tiles in a ShapeSink.
//
// Each edge is cut at the borders of 4x4 blocks. A piece adds, to each pixel of its block, the signed area
// that lies to its right, and adds its height in each row to the block's carry, which every pixel further
// right receives. Only touched blocks have storage, and the sweep visits only those: between them the winding
// number is constant.
#pragma once

#include <memory>
#include <span>
#include <utility>

#include "kernel/outline/fill.h"

namespace karat {

// Coordinates and areas are fixed-point numbers with this many bits of fraction.
inline constexpr int kSubpixelShift = 12;
inline constexpr int32_t kSubpixels = 1 << kSubpixelShift;
// An edge's ends are at most this many pixels from the origin.
inline constexpr double kEdgeReach = 65'536;
// Floats place a slanted edge well enough if it runs at most this many pixels each way.
inline constexpr double kLongestEdge = 4096;

struct Edge {
  int32_t x0, y0, x1, y1;
};

class CoverageGrid {
 public:
  static constexpr int kMostTiles = 2048;

  // Everything in it is zero between one sweep and the next start.
  struct Cells {
    static constexpr size_t kBlocks = size_t{kMostTiles} * 64;

    alignas(64) int32_t areas[kBlocks + 1][kBlockPixels];  // by slot, then column by column
    alignas(64) int32_t carries[kBlocks + 1][4];           // by slot, then row
    uint32_t slots[kBlocks];                               // by tile, then block; 0 if untouched
    Blocks touched[kMostTiles];
    alignas(
        64) int32_t fromLeft[kMostTiles * kTileSide];  // by row: the carry of what lies left of the window
  };

  struct State {
    Cells* cells = nullptr;
    PixelRect window;
    uint32_t slotsUsed = 0;
  };

  // Whole tiles, at most kMostTiles. What a pixel receives does not depend on the window around it.
  void start(const PixelRect& window);
  // Together, the edges form closed loops; those wholly above, below or right of the window may be left out.
  void add(std::span<const Edge> edges);
  void sweep(FillRule rule, const Brush& brush, ShapeSink& sink);

 private:
  struct Unmap {
    void operator()(void* memory) const;
  };

  std::unique_ptr<void, Unmap> memory_;
  State state_;
  bool swept_ = false;
};

}  // namespace karat
