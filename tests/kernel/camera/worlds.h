// Small scenes under one camera, and where their ink lands.
#pragma once

#include <gmock/gmock.h>

#include "kernel/draw/digest.h"
#include "kernel/draw/geometry.h"
#include "tests/kernel/scene/pictures.h"
#include "tests/support/errors.h"

namespace karat::test {

// 160x120 and transparent. `camera` and `layer` are the insides of objects, and `items` of an array.
inline v1::Scene worldOf(const std::string& camera, const std::string& items, const std::string& layer = "") {
  return sceneFromJson(fmt::format(
      R"({{"width": 160, "height": 120, "cameras": {{"eye": {{{}}}}}, "layers": [{{"camera": "eye", {} "items": [{}]}}]}})",
      camera, layer.empty() ? "" : layer + ",", items));
}

inline std::string digestOf(const v1::Scene& scene) { return digest(drawOnCpu(scene).view()); }

inline std::string orbitCamera(double azimuth, double elevation, double distance = 10) {
  return fmt::format(R"("orbit": {{"azimuth": {}, "elevation": {}, "distance": {}, "fov": 60}})", azimuth,
                     elevation, distance);
}

// An unlit square that faces +z.
inline std::string paneAt(double z, const char* colour, double half = 2) {
  return fmt::format(
      R"({{"mesh": {{"positions": [-{0}, -{0}, {1}, {0}, -{0}, {1}, {0}, {0}, {1}, -{0}, {0}, {1}],
      "indices": [0, 1, 2, 0, 2, 3], "shading": "UNLIT", "color": ["{2}"]}}}})",
      half, z, colour);
}

// Weighted by alpha.
inline Point middleOfInk(const Frame& frame) {
  Point sum;
  for (uint32_t y = 0; y < frame.height; ++y) {
    for (uint32_t x = 0; x < frame.width; ++x)
      sum = sum + Point{x + 0.5, y + 0.5} * (frame.row(y)[4 * x + 3] / 255.0);
  }
  return sum * (1 / inkIn(frame));
}

}  // namespace karat::test
