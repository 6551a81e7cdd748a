// SVG path data -> Outline.
#pragma once

#include <string_view>

#include "kernel/outline/outline.h"

namespace karat {

// Appends to `outline`. Numbers, and the points that relative ones add up to, may be up to `largest` in size.
// Malformed data is an error that starts with ": at offset ", counted from 0; what came before it has been
// appended. `segmentEnds` receives the outline's count of verbs after each segment, since an arc takes
// several.
void parsePathData(std::string_view data, double largest, Outline& outline,
                   std::vector<uint32_t>* segmentEnds = nullptr);

}  // namespace karat
