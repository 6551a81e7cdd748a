// A polygon -> triangles.
#pragma once

#include <cstdint>
#include <span>

#include "kernel/base/cancellation.h"
#include "kernel/draw/geometry.h"

namespace karat {

// Positive if the corners run clockwise, with y down.
double signedArea(std::span<const Point> corners);

// Writes three corner numbers for each of corners.size() - 2 triangles. They tile the polygon, unless it
// crosses itself.
void triangulate(std::span<const Point> corners, uint32_t* triangles, const Cancellation& cancellation);

}  // namespace karat
