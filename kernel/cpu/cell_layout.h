// Finding one's way in a batch of cells that lies on the canvas's own pixels. See kernel/pixel/cell_record.h.
#pragma once

#include "kernel/draw/draw_list.h"
#include "kernel/pixel/cell_record.h"
#include "kernel/pixel/paint_record.h"

namespace karat {

// The pixels of one column or row of cells.
struct CellRun {
  uint number;
  int origin;  // where the cell starts, which may be before the run
  int begin;
  int end;
};

class CellLayout {
 public:
  // `paint` is of the kind kCells.
  CellLayout(const PaintRecord& paint, const SideStore& side)
      : paint_(paint),
        words_(side.as<uint>(paint.data)),
        texels_(side.as<uint>(addressIn(paint.values[2]))) {}

  static bool isDirect(const PaintRecord& paint) { return (paint.flags & (kBilinear | kAlphaOnly)) == 0; }

  // For the canvas's pixels from `begin` to `end`, which are counted from `zero` in the runs. There must be
  // room for a run a pixel.
  std::span<const CellRun> columns(int begin, int end, int zero, CellRun* room) const {
    return runs(words_ + (begin + static_cast<int>(paint_.paintFromCanvas[4])), begin - zero, end - zero,
                room);
  }
  std::span<const CellRun> rows(int begin, int end, int zero, CellRun* room) const {
    return runs(words_ + paint_.width + (begin + static_cast<int>(paint_.paintFromCanvas[5])), begin - zero,
                end - zero, room);
  }

  // A column's number is the index.
  const CellRecord* cellsOf(const CellRun& row) const {
    return reinterpret_cast<const CellRecord*>(words_ + paint_.width + paint_.height) + row.number;
  }
  const uint* texels() const { return texels_; }

 private:
  static std::span<const CellRun> runs(const uint* words, int begin, int end, CellRun* room) {
    size_t count = 0;
    for (int pixel = begin; pixel < end; ++pixel, ++words) {
      const auto inCell = static_cast<int>(*words >> kCellNumberBits);
      if (inCell != 0 && pixel != begin) continue;
      if (count > 0) room[count - 1].end = pixel;
      room[count++] = {*words & kCellNumberMask, pixel - inCell, pixel, end};
    }
    return {room, count};
  }

  const PaintRecord& paint_;
  const uint* words_;
  const uint* texels_;
};

}  // namespace karat
