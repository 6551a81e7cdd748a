// A pass that is one batch of cells on an opaque background, as a terminal's screen or a .pix is. Nothing
// else blends with its pixels, so they go straight to their bytes, with no tile of floats between.
#pragma once

#include "kernel/draw/draw_list.h"

namespace karat {

bool isCellScreen(const DrawList& list, const Pass& pass);

// Rows [begin, end) of the pass's target.
void drawCellScreen(const DrawList& list, const Pass& pass, uint8_t* pixels, int begin, int end);

}  // namespace karat
