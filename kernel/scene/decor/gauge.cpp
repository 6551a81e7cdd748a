#include "kernel/scene/decor/gauge.h"

#include "kernel/draw/shape_maker.h"
#include "kernel/scene/plan.h"
#include "kernel/scene/vector/regions.h"

namespace karat {

Gauge::Gauge(const Expansion& out, bool inSpace)
    : place_(out.place),
      samples_(out.samples),
      inSpace_(inSpace),
      pixelsPerUnit_(place_.canvasFromItem.largestScale() / samples_) {
  if (!place_.stance) return;
  const double magnified = place_.stance->pixelsPerUnit(place_.stance->lens->distance);
  pixelsPerUnit_ *= magnified;
  if (place_.stance->pixelSizes) unitsPerSize_ = 1 / std::clamp(magnified, 1e-30, 1e30);
}

Vec3 Gauge::inItem(Spot spot) const { return inSpace_ ? spot : place_.stance->onGround({spot.x, spot.y}); }

double Gauge::unitsPerSize(Spot near) const {
  return place_.inPerspective() ? place_.unitsPerSize(inItem(near)) : unitsPerSize_;
}

double Gauge::pixelsPerUnit(Spot near) const {
  return place_.inPerspective() ? place_.pixelsPerUnit(inItem(near)) / samples_ : pixelsPerUnit_;
}

double Gauge::pixelsPerSize(Spot near) const { return pixelsPerUnit(near) * unitsPerSize(near); }

double Gauge::softness(double size, Spot near) const {
  return std::clamp(size * pixelsPerSize(near), kDefaultAa, kMostAa);
}

Spot Gauge::down(Spot near) const {
  if (!place_.stance) return {0, 1};
  if (inSpace_ && place_.inPerspective()) return {0, -1};
  // On the ground, it is the way along which the picture's x does not change.
  const Lens& lens = *place_.stance->lens;
  const Projected seen = lens(place_.stance->world(inItem(near)));
  const Vec3 right = lens.rowX - lens.rowW * (seen.inFront() ? seen.point().x : 0);
  const Point way = place_.stance->groundFromItem.inverse().value_or(Affine{}).vector({-right.z, right.x});
  return unitOf(inSpace_ ? Vec3{way.x, 0, way.y} : Vec3{way.x, way.y});
}

Point Gauge::heading(Spot from, Spot to) const {
  if (!place_.stance) return {to.x - from.x, to.y - from.y};
  const Projected start = (*place_.stance->lens)(place_.stance->world(inItem(from)));
  const Projected end = (*place_.stance->lens)(place_.stance->world(inItem(to)));
  return start.inFront() && end.inFront() ? end.point() - start.point() : Point{};
}

std::optional<Box> Gauge::sight(double margin) const {
  if (inSpace_ || place_.inPerspective()) return std::nullopt;
  Affine canvasFromItem = place_.canvasFromItem;
  if (place_.stance)
    canvasFromItem = canvasFromItem * place_.stance->lens->screenFromGround() * place_.stance->groundFromItem;
  const std::optional<Affine> itemFromCanvas = canvasFromItem.inverse();
  if (!itemFromCanvas) return std::nullopt;
  const double units = margin * unitsPerSize_;
  const double band = 2.0 * samples_;
  return transformedBox(*itemFromCanvas, boxOf(place_.clip).grown({band, band})).grown({units, units});
}

}  // namespace karat
