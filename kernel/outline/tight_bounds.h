// The smallest box around an outline, which its control points may lie outside.
#pragma once

#include "kernel/outline/outline.h"

namespace karat {

// A subpath that is only a move does not count.
Box tightBounds(const Outline& outline);

}  // namespace karat
