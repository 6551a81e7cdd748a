// ShapeMaker's shapes under a camera, where they face the eye. Points are the item's own, and lines are cut
// at the near plane.
#pragma once

#include "kernel/scene/camera/sight.h"

namespace karat {

class Billboards {
 public:
  Billboards(const Step& step, const PixelRect& canvas, ShapeSink& sink);

  // A point has two numbers on the ground, or three anywhere.
  int dimensions() const { return dimensions_; }
  const Sight& sight() const { return sight_; }
  Vec3 pointAt(const double* numbers, size_t index) const {
    return sight_.stance().pointAt(numbers, dimensions_, index);
  }

  Shape circle(Vec3 centre, double radius, const Band& band, uint32_t rgba);
  Shape ring(Vec3 centre, double radius, double inner, const Band& band, uint32_t rgba);
  Shape square(Vec3 centre, double radius, double corner, const Band& band, uint32_t rgba);
  Shape diamond(Vec3 centre, double radius, const Band& band, uint32_t rgba);
  Shape triangle(Vec3 centre, double radius, const Band& band, uint32_t rgba);
  Shape roundLine(Vec3 from, Vec3 to, double width, const Band& band, uint32_t rgba) {
    return line(from, to, width, false, band, rgba);
  }
  Shape buttLine(Vec3 from, Vec3 to, double width, const Band& band, uint32_t rgba) {
    return line(from, to, width, true, band, rgba);
  }
  // `rim` is in the canvas's pixels. The stroke takes its place in depth order from `middle`.
  Shape glowSegment(Vec3 from, Vec3 to, Vec3 middle, double rim, uint32_t ladder);

  uint64_t work() const { return deep_.work() + (sight_.stance().inDepth ? 0 : plain_.work()); }

  // Whether lines change their width along the way, which plain shapes cannot.
  static bool taper(const Stance& stance) { return stance.lens->perspective && !stance.pixelSizes; }

 private:
  template <typename Make>
  Shape marker(Vec3 centre, double radius, uint32_t rgba, Make make);
  Shape line(Vec3 from, Vec3 to, double width, bool butt, const Band& band, uint32_t rgba);
  uint32_t fade(uint32_t rgba) const;

  Sight sight_;
  int dimensions_;
  uint32_t samples_;
  ShapeMaker plain_;
  DepthMaker deep_;
};

}  // namespace karat
