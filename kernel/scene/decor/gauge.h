// What a decoration needs to know of the camera and the transforms around it.
#pragma once

#include <optional>

#include "kernel/outline/outline.h"
#include "kernel/scene/decor/spots.h"
#include "kernel/scene/expansion.h"

namespace karat {

class Gauge {
 public:
  Gauge(const Expansion& out, bool inSpace);

  bool inSpace() const { return inSpace_; }
  // One figure for the whole item, so that marks along a route keep their places as a camera turns.
  double unitsPerSize() const { return unitsPerSize_; }
  double unitsPerSize(Spot near) const;
  // In output pixels.
  double pixelsPerUnit(Spot near) const;
  double pixelsPerSize(Spot near) const;
  // The `aa` that makes an edge fade over this size to each side.
  double softness(double size, Spot near) const;

  // One unit toward the bottom of the picture.
  Spot down(Spot near) const;
  // From one spot to another, in the space of a pinned part. Only its direction counts.
  Point heading(Spot from, Spot to) const;
  // Beyond it nothing shows that reaches no further than `margin`, a size. Nothing under perspective.
  std::optional<Box> sight(double margin) const;

 private:
  Vec3 inItem(Spot spot) const;

  const Place& place_;
  double samples_;
  bool inSpace_;
  // Without perspective, these hold everywhere. With it, they hold at the camera's target.
  double pixelsPerUnit_;
  double unitsPerSize_ = 1;
};

}  // namespace karat
