// A page of widgets -> cells. Errors start with a field of the page.
#pragma once

#include "kernel/scene/cells/cell_pen.h"

namespace karat {

// Text wraps at `columns`, unless that is 0.
CellRect preferredSize(const v1::Page& page, int64_t columns, CellContext& context);

// Over the pen's whole area.
void drawPage(const v1::Page& page, const CellPen& pen);

}  // namespace karat
