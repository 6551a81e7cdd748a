// Comparing drawn frames with one another, and with formulas.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "tests/support/scenes.h"

namespace karat::test {

// Straight, each from 0 to 255.
using Colour = std::array<double, 4>;

// The worst premultiplied difference, in levels. `expected` takes a pixel's centre, and may pass on it.
inline double worstError(const Frame& frame,
                         const std::function<std::optional<Colour>(double, double)>& expected) {
  double worst = 0;
  for (uint32_t y = 0; y < frame.height; ++y) {
    for (uint32_t x = 0; x < frame.width; ++x) {
      const std::optional<Colour> wanted = expected(x + 0.5, y + 0.5);
      const uint8_t* drawn = frame.row(y) + size_t{4} * x;
      for (int c = 0; wanted && c < 4; ++c) {
        const double error =
            c < 3 ? (drawn[c] * drawn[3] - (*wanted)[c] * (*wanted)[3]) / 255 : drawn[3] - (*wanted)[3];
        worst = std::max(worst, std::abs(error));
      }
    }
  }
  return worst;
}

inline Colour colourAt(const Frame& frame, double x, double y) {
  const auto [red, green, blue, alpha] = pixelAt(frame, static_cast<uint32_t>(x), static_cast<uint32_t>(y));
  return {1.0 * red, 1.0 * green, 1.0 * blue, 1.0 * alpha};
}

inline double worstDifference(const Frame& a, const Frame& b) {
  return worstError(a, [&](double x, double y) { return colourAt(b, x, y); });
}

// In pixels of full alpha.
inline double inkIn(const Frame& frame) {
  double ink = 0;
  for (size_t i = 3; i < frame.pixels.size(); i += 4) ink += frame.pixels[i] / 255.0;
  return ink;
}

// Items as JSON. `paint` and `fields` are the insides of objects.
inline std::string rectItem(double x, double y, double width, double height, const std::string& paint,
                            double radius = 0) {
  return fmt::format(
      R"({{"path": {{"rect": {{"x": {}, "y": {}, "width": {}, "height": {}, "radius": [{}]}}, "fill": {{{}}}}}}})",
      x, y, width, height, radius, paint);
}

inline std::string groupItem(const std::string& fields, const std::string& items) {
  return fmt::format(R"({{"group": {{{}, "items": [{}]}}}})", fields, items);
}

inline Frame drawItems(const std::string& items, const std::string& background = "") {
  return drawOnCpu(sceneOf(120, 90, background, items));
}

}  // namespace karat::test
