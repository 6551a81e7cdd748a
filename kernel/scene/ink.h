// Arithmetic on colours packed as 0xRRGGBBAA, with straight alpha.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace karat {

inline uint32_t nearestLevel(double level) {
  const double raised = std::clamp(level, 0.0, 255.0) + 0.5;
  return static_cast<uint32_t>(raised);
}

inline uint32_t faded(uint32_t rgba, double share) {
  return (rgba & 0xffffff00) | nearestLevel((rgba & 0xff) * share);
}

// Moves red, green and blue a share of the way to a gray, and keeps the alpha.
inline uint32_t towardGray(uint32_t rgba, double gray, double share) {
  const auto moved = [&](int shift) {
    const double level = rgba >> shift & 0xff;
    return nearestLevel(level + (gray - level) * share) << shift;
  };
  return moved(24) | moved(16) | moved(8) | (rgba & 0xff);
}

inline uint32_t whitened(uint32_t rgba, double share) { return towardGray(rgba, 255, share); }
inline uint32_t deepened(uint32_t rgba, double share) { return towardGray(rgba, 0, share); }

// Red, green, blue and alpha, each from 0 to 255. Mixing these keeps a fade to transparent from turning gray.
using PremultipliedInk = std::array<double, 4>;

inline PremultipliedInk premultipliedInk(uint32_t rgba) {
  const double alpha = rgba & 0xff;
  const auto level = [&](int shift) { return (rgba >> shift & 0xff) * alpha / 255; };
  return {level(24), level(16), level(8), alpha};
}

inline uint32_t packedInk(const PremultipliedInk& ink) {
  if (!(ink[3] >= 0.5)) return 0;
  const auto level = [&](int channel) { return nearestLevel(ink[channel] * 255 / ink[3]); };
  return level(0) << 24 | level(1) << 16 | level(2) << 8 | nearestLevel(ink[3]);
}

}  // namespace karat
