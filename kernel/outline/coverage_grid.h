// Edges -> exact areas, summed in integers -> tiles in a ShapeSink.
//
// Each edge is cut at the borders of 4x4 blocks. A piece adds, to each pixel of its block, the signed area
// that lies to its right, and adds its height in each row to the block's carry, which every pixel further
// right receives. Only touched blocks have storage, and the sweep visits only those: between them the winding
// number is constant.
#pragma once

#include <span>
#include <utility>
#include <vector>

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

  // add() reads, and ignores, up to this many edges beyond those that it is given.
  static constexpr size_t kEdgesReadAhead = 16;

  struct alignas(64) Areas {
    int32_t byColumn[kBlockPixels];
  };
  struct alignas(16) Carries {
    int32_t byRow[4];
  };

  // The arrays grow as shapes need them, and are all zero between one sweep and the next start.
  struct Cells {
    std::vector<Areas> areas;       // by slot
    std::vector<Carries> carries;   // by slot
    std::vector<uint32_t> slots;    // by tile, then block; 0 if untouched
    std::vector<Blocks> touched;    // by tile
    std::vector<int32_t> fromLeft;  // by row: the carry of what lies left of the window
    PixelRect window;
    uint32_t slotsUsed = 0;
    bool anyFromLeft = false;

    void makeSlots(size_t count);
  };

  // Whole tiles, at most kMostTiles. What a pixel receives does not depend on the window around it.
  void start(const PixelRect& window);
  // Together, the edges form closed loops; those wholly above, below or right of the window may be left out.
  void add(std::span<const Edge> edges);
  void sweep(FillRule rule, const Brush& brush, ShapeSink& sink);

 private:
  Cells cells_;
  bool swept_ = true;
};

}  // namespace karat
