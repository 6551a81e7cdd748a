// Drawing a few items at a time of one's choosing.
#pragma once

#include "kernel/draw/digest.h"
#include "tests/kernel/scene/pictures.h"

namespace karat::test {

inline Frame drawAt(const v1::Scene& scene, double time, double scale = 1) {
  v1::View view;
  view.set_time(time);
  view.set_scale(scale);
  return drawOnCpu(scene, view);
}

// On a transparent frame of 120 by 90.
inline Frame itemsAt(const std::string& items, double time = 0) {
  return drawAt(sceneOf(120, 90, "", items), time);
}

inline std::string digestAt(const std::string& items, double time = 0) {
  return digest(itemsAt(items, time).view());
}

inline int alphaAt(const Frame& frame, uint32_t x, uint32_t y) { return pixelAt(frame, x, y)[3]; }

}  // namespace karat::test
