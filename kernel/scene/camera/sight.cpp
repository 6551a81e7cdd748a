#include "kernel/scene/camera/sight.h"

#include "kernel/draw/srgb.h"
#include "kernel/scene/vector/regions.h"

namespace karat {

Sight::Sight(const Place& place)
    : stance_(*place.stance),
      lens_(stance_.lens->onto(place.canvasFromItem)),
      scale_(std::sqrt(std::abs(place.canvasFromItem.determinant())) * stance_.pixelsPerSize(1)) {}

PixelRect Sight::pixelsUnder(const Box& inItem, const PixelRect& clip) const {
  const auto corner = [&](double x, double y) { return (*this)(stance_.onGround({x, y})); };
  const auto& [low, high] = inItem;
  Box seen;
  cutPolygon(
      std::array{corner(low.x, low.y), corner(high.x, low.y), corner(high.x, high.y), corner(low.x, high.y)},
      kBeyondNearPlane, [&](const Projected& kept) { seen.include(kept.point()); });
  return seen.low.x <= seen.high.x ? pixelsTouching(seen.grown({2, 2}), clip) : PixelRect{};
}

DepthView Sight::depthView(bool linear) const {
  DepthView view{.stepShare = lens_.perspective ? 1 / lens_.focal : 0,
                 .step = lens_.perspective ? 0.0 : 1.0,
                 .tested = stance_.inDepth};
  if (!stance_.inDepth) return view;
  view.ground = nearnessOfPlane(
      {along({1, 0, 0}), along({0, 0, 1}), lens_({lens_.origin.x, stance_.ground, lens_.origin.z})});
  view.groundDrop = lens_.dropTo(stance_.ground);
  if (const std::optional<Haze>& haze = lens_.haze) {
    const double length = haze->end - haze->start;
    const auto level = [&](int shift) {
      const uint32_t encoded = haze->rgba >> shift & 0xff;
      return linear ? lightOfLevels()[encoded] * 255 : static_cast<float>(encoded);
    };
    view.haze = HazeRecord{level(24),
                           level(16),
                           level(8),
                           static_cast<float>(haze->rgba & 0xff) / 255,
                           paintValue(lens_.offset.z / length),
                           paintValue(haze->start / length)};
  }
  return view;
}

Place flattened(const Place& place) {
  Place flat = place;
  if (!place.stance) return flat;
  flat.canvasFromItem =
      place.canvasFromItem * place.stance->lens->screenFromGround() * place.stance->groundFromItem;
  flat.stance = nullptr;
  return flat;
}

}  // namespace karat
