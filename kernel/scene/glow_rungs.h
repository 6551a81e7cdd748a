// The fifteen numbers of the glow ladder.
#pragma once

#include <array>

#include "kernel/pixel/shape.h"

namespace karat {

struct Rung {
  double widthMultiplier;
  double alpha;
  double white;
};

// Widest first. Stacked crisp strokes would show as bands, so every pass but the core fades over its whole
// width, from the path to its rim.
inline constexpr std::array<Rung, kGlowPassCount> kRungs{{
    {16.5, 0.06, 0.00},
    {11.5, 0.15, 0.00},
    {7.0, 0.30, 0.04},
    {3.6, 0.70, 0.22},
    {1.0, 1.00, 0.94},
}};

}  // namespace karat
