// The scene format's definition, followed plainly in float64. It shares no geometry with the kernel: every
// pixel meets every instance, and polygons are measured edge by edge.
#pragma once

#include <array>
#include <vector>

#include "karat/v1/scene.pb.h"
#include "kernel/draw/frame.h"

namespace karat::test {

struct ReferencePixel {
  std::array<double, 4> premultiplied{};  // 0 to 255
  bool nearHardEdge = false;
};

// `hardEdgeMargin` is how near, in pixels, counts as on a hard edge.
std::vector<ReferencePixel> drawReference(const v1::Scene& scene, double scale, uint32_t width,
                                          uint32_t height, double hardEdgeMargin);

struct Disagreement {
  int levels = 0;
  uint32_t x = 0;
  uint32_t y = 0;
};

// The worst premultiplied difference, away from hard edges.
Disagreement compareWithReference(const Frame& frame, const std::vector<ReferencePixel>& reference);

}  // namespace karat::test
