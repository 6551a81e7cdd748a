// The sums of contrast.h's numbers that a device hands to the scan, as C++ and as GLSL. A record covers a
// tile of the frame, which is two rows of eight cells.
#ifndef KARAT_KERNEL_PIXEL_TALLY_RECORD_H_
#define KARAT_KERNEL_PIXEL_TALLY_RECORD_H_

#ifdef __cplusplus
#include "kernel/pixel/shape.h"
namespace karat {
#endif

// Taken off `thin`, so that dither and the kinks of gradients have none.
const uint kThinFloor = 4u;

const uint kTallyWidth = 64u;
const uint kTallyHeight = 16u;
const uint kTallyColumns = 8u;  // of cells

// Where each sum starts in a record, with a word for each cell, row by row. Positions count from the cell's
// first pixel.
const uint kTallyEdge = 0u;
const uint kTallyThin = 16u;  // of its size, whatever its sign
const uint kTallyThinTimesX = 32u;
const uint kTallyThinTimesY = 48u;
const uint kTallyGxx = 64u;  // products of thin's Scharr gradients
const uint kTallyGyy = 80u;
const uint kTallyGxy = 96u;

// These have a word for the whole tile, and count from its first pixel.
const uint kTallyLit = 112u;
const uint kTallyPainted = 113u;
const uint kTallyPaintedTimesX = 114u;
const uint kTallyPaintedTimesY = 115u;
const uint kTallyInkSquared = 116u;
const uint kTallyEdgeSquared = 117u;
const uint kTallyPaintedRows = 118u;     // a bit for each
const uint kTallyPaintedColumns = 119u;  // the same, in two words

const uint kTallyWords = 128u;

#ifdef __cplusplus
}  // namespace karat
#endif

#endif
