// A Gaussian blur along one axis, as a Filter. A wide blur is worked out only at every few pixels, and
// sampled bilinearly between them, so its cost does not grow with its width.
#pragma once

#include "kernel/draw/draw_list.h"

namespace karat {

// In pixels.
inline constexpr double kMostSigma = 1024;

// How many pixels apart a blur is worked out.
int32_t blurStep(double sigma);

// A blur is cut off at this many sigmas, rounded up to a pixel.
inline constexpr double kBlurReach = 3.2;

// How far from a visible pixel content can still reach it.
double blurMargin(double sigma);

// Whole pixels along one axis; `end` is exclusive.
struct Interval {
  int32_t begin = 0;
  int32_t end = 0;
};

struct BlurAxis {
  std::optional<Filter> filter;  // nothing if the blur is too slight to matter
  uint32_t length = 0;           // of the output; 0 if none of it is visible
  // The output's pixel i covers canvas coordinates from origin + i * step.
  double origin = 0;
  double step = 1;
};

BlurAxis planBlurAxis(double sigma, Interval content, Interval visible, SideWriter& side);

// A blur of a whole target, mirrored at its edges. Each output pixel stands for `step` input pixels, and lies
// at their middle.
BlurAxis planMirroredAxis(double sigma, uint32_t length, int32_t step, SideWriter& side);

// Each output pixel is the mean of `factor` input pixels.
BlurAxis planShrinkingAxis(int32_t length, int32_t factor, SideWriter& side);

}  // namespace karat
