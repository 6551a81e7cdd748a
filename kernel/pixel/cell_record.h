// A batch of cells as it lies in the side store, as C++ and as GLSL. Its paint's `data` is an array of words:
// one for each column of pixels, one for each row, and then a CellRecord for each cell. The low bits of a
// pixel's column word and row word add up to the number of its cell. The high bits are its place in that
// cell.
//
// The paint's values[2] holds the address of its tiles, which batches may share. They are straight RGBA8,
// each at the size at which it is drawn, between margins that a lane may read into.
#ifndef KARAT_KERNEL_PIXEL_CELL_RECORD_H_
#define KARAT_KERNEL_PIXEL_CELL_RECORD_H_

#ifdef __cplusplus
#include "kernel/pixel/shape.h"
namespace karat {
#endif

const int kCellNumberBits = 22;
const uint kCellNumberMask = 0x3fffffu;
const uint kWordsPerCell = 4u;
const uint kTileStrideMask = 0xffffu;
const uint kColouredTile = 0x10000u;  // without it, every texel is white

#ifdef __cplusplus
struct CellRecord {
  uint texel;   // at the cell's top left
  uint stride;  // from one row of texels to the next, and kColouredTile. 0 without a symbol, as `fg` is.
  uint fg;      // 0xRRGGBBAA
  uint bg;
};
static_assert(sizeof(CellRecord) == sizeof(uint) * kWordsPerCell);
}  // namespace karat
#endif

#endif
