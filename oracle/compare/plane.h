// One channel of a tile in floats, and the separable filters that FLIP and SSIM are made of.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "kernel/base/buffer.h"

namespace karat {

struct Plane {
  size_t width = 0;
  size_t height = 0;
  Buffer<float> values{width * height};

  size_t size() const { return values.size(); }
  float& operator[](size_t index) { return values[index]; }
  float operator[](size_t index) const { return values[index]; }
};

// An odd number of weights, centred on the middle one.
using Taps = std::vector<float>;

// exp(-x^2 / 2 sigma^2) for x from -radius to radius, not normalised.
Taps gaussianTaps(double sigma, int radius);
float sumOf(const Taps& taps);
Taps normalised(Taps taps);

// Each takes `margin` off both ends of the direction that it filters in. The taps must not reach further.
Plane filterAcross(const Plane& plane, const Taps& taps, size_t margin);
Plane filterDown(const Plane& plane, const Taps& taps, size_t margin);

inline Plane blur(const Plane& plane, const Taps& taps, size_t margin) {
  return filterAcross(filterDown(plane, taps, margin), taps, margin);
}

}  // namespace karat
