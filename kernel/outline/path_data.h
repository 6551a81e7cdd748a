// SVG path data -> Outline.
#pragma once

#include <string_view>

#include "kernel/outline/outline.h"

namespace karat {

// Appends to `outline`. Numbers, and the points that relative ones add up to, may be up to `largest` in size.
// Unlike a browser it draws nothing of malformed data: the error starts with ": at offset ", counted from 0.
void parsePathData(std::string_view data, double largest, Outline& outline);

}  // namespace karat
