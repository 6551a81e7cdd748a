// A rectangle of equal cells -> one shape whose paint is the cells: see kernel/pixel/cells.h.
#pragma once

#include <map>
#include <unordered_map>

#include "kernel/pixel/cell_record.h"
#include "kernel/scene/cells/styles.h"
#include "kernel/scene/cells/tile_source.h"
#include "kernel/scene/vector/vector_job.h"

namespace karat {

// Part of a grid. Its cells' own scales are for whoever places it.
struct CellPatch {
  const Cell* cells;
  size_t stride;
  uint32_t columns;
  uint32_t rows;
  Affine canvasFromCells;  // one cell is 1x1
};

// How a buffer's cells get their colours.
struct CellShading {
  struct Colours {
    uint32_t fg;
    uint32_t bg;
  };

  const CellInks& inks;
  bool tui;
  uint32_t alpha;

  // With the modifiers applied, as 0xRRGGBBAA.
  Colours of(const Cell& cell) const {
    const Colours plain{inks.of(cell.fg, inks.resetFg), inks.of(cell.bg, 0)};
    return (cell.modifiers & (kReversed | kBold | kDim | kHidden)) == 0 && alpha == 255
               ? plain
               : modified(cell, plain);
  }

 private:
  Colours modified(const Cell& cell, Colours colours) const;
};

enum class CellParts { All, Backgrounds, Symbols };

class CellBatcher {
 public:
  CellBatcher(TileSource& tiles, const VectorJob& job) : source_(tiles), job_(job) {}

  void draw(const CellPatch& patch, const CellShading& shading, CellParts parts);

 private:
  // The cells along one axis that can show, and where their edges fall, in whole pixels.
  struct Axis {
    uint32_t first = 0;
    uint32_t count = 0;
    double origin = 0;
    double pitch = 0;
    int low = 0;  // the pixels that can show
    int high = 0;

    Axis(double cellOrigin, double cellPitch, uint32_t cells, double from, double to);
    int edge(int64_t cell) const {
      return static_cast<int>(std::floor(origin + pitch * static_cast<double>(cell) + 0.5));
    }
    uint32_t pixels() const { return static_cast<uint32_t>(high - low); }
    // For each pixel, its cell's number times `step`, and its place in that cell.
    void map(uint32_t step, uint32_t* words) const;
  };

  // A tile among the batch's texels.
  struct Placed {
    uint64_t key = 0;
    uint32_t texel = 0;
    uint32_t stride = 0;  // as in a CellRecord; 0 if it is blank
    bool emoji = false;
  };

  void recordRow(const CellPatch& patch, uint32_t row, const Axis& across, const Axis& down,
                 const CellShading& shading, CellParts parts);
  void recordExtras(const Cell& cell, const TileRequest& request, uint32_t fg, size_t rowStart,
                    int64_t column, const Axis& across);
  // The cells that follow a plain, recorded one in its style, as long as their tiles are at hand. Returns how
  // many.
  uint32_t recordRun(std::span<const Cell> cells, const TileRequest& request, const int* edges,
                     CellRecord* records);

  static constexpr int kWidthShift = 41;
  // Within a batch, heights and overhangs differ by one pixel at most.
  static uint64_t keyOf(const TileRequest& request) {
    return request.symbol.code() | uint64_t{request.modifiers} << 32 |
           static_cast<uint64_t>(request.width) << kWidthShift |
           static_cast<uint64_t>(request.height & 3) << 52 | static_cast<uint64_t>(request.overhang) << 54;
  }
  const Placed& place(const TileRequest& request) {
    const uint64_t key = keyOf(request);
    const Placed& recent = recentFor(key);
    return recent.key == key ? recent : placeAnew(request, key);
  }
  // ASCII in two weights, at two widths and two heights, has no collisions.
  Placed& recentFor(uint64_t key) {
    return recent_[(key ^ (key >> 32) << 7 ^ (key >> kWidthShift) << 8 ^ (key >> 52) << 9) % recent_.size()];
  }
  const Placed& placeAnew(const TileRequest& request, uint64_t key);
  // Returns the address.
  uint32_t storeTiles();
  void emit(const std::vector<CellRecord>& records, const Axis& across, const Axis& down,
            const std::optional<Affine>& canvasFromGrid);

  TileSource& source_;
  const VectorJob& job_;

  // By margin and tiles, so that sprites of the same symbols share their texels.
  std::map<std::pair<uint32_t, std::vector<std::shared_ptr<const Tile>>>, uint32_t> stored_;

  // Of the batch under way.
  std::vector<int> edges_;
  std::vector<CellRecord> records_;
  // What lies over other cells: the tops of italics, and the lines of emoji. Empty if there is none.
  std::vector<CellRecord> extras_;
  std::vector<std::shared_ptr<const Tile>> tiles_;
  std::unordered_map<uint64_t, Placed> placed_;
  std::array<Placed, 1024> recent_{};  // a quicker way into those
  uint32_t margin_ = 0;
  uint64_t texelCount_ = 0;
};

}  // namespace karat
