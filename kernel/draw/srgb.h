// The sRGB curve on the host, with the same bits on every machine.
#pragma once

#include <array>

#include "kernel/base/portable_math.h"

namespace karat {

// The light that an encoded sample stands for, both from 0 to 1.
inline double lightFromSrgb(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : portable::exp(2.4 * portable::log((encoded + 0.055) / 1.055));
}

// That of each 8-bit level.
inline const std::array<float, 256>& lightOfLevels() {
  static const auto kLight = [] {
    std::array<float, 256> light{};
    for (size_t level = 0; level < light.size(); ++level)
      light[level] = static_cast<float>(lightFromSrgb(static_cast<double>(level) / 255));
    return light;
  }();
  return kLight;
}

}  // namespace karat
