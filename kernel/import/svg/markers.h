// The markers at a shape's vertices.
#pragma once

#include <span>

#include "kernel/import/svg/translation.h"

namespace karat::svg {

// `segmentEnds` is as parsePathData gives it; if it is empty, each verb is a segment.
Drawing drawMarkers(const Element& shape, const Context& context, const Box& box, const Outline& outline,
                    std::span<const uint32_t> segmentEnds);

}  // namespace karat::svg
