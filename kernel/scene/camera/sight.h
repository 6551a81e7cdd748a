// How the points of an item under a camera reach its canvas.
#pragma once

#include "kernel/draw/depth_maker.h"
#include "kernel/outline/outline.h"
#include "kernel/scene/plan.h"

namespace karat {

class Sight {
 public:
  // The place has a stance.
  explicit Sight(const Place& place);

  const Stance& stance() const { return stance_; }
  const Lens& lens() const { return lens_; }  // onto the canvas

  Projected operator()(Vec3 inItem) const { return lens_(stance_.world(inItem)); }
  // A direction in the world.
  Projected along(Vec3 way) const {
    return {dotOf(lens_.rowX, way), dotOf(lens_.rowY, way), dotOf(lens_.rowW, way), dotOf(lens_.rowZ, way)};
  }
  // In the canvas's pixels, at a depth.
  double pixelsPerSize(double w) const { return stance_.pixelSizes ? scale_ : scale_ / w; }
  // The pixels that a box on the ground may reach.
  PixelRect pixelsUnder(const Box& inItem, const PixelRect& clip) const;

  // `linear` says whether the item is drawn in linear light.
  DepthView depthView(bool linear) const;

 private:
  const Stance& stance_;
  Lens lens_;
  double scale_;
};

// The same place for a flat item, without a stance. There is none in perspective.
Place flattened(const Place& place);

}  // namespace karat
