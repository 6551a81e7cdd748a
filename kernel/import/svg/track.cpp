#include "kernel/import/svg/track.h"

#include <algorithm>

#include "kernel/outline/flatten.h"

namespace karat::svg {

Track::Track(const Outline& outline, const Affine& placing, double detail, const Element& shape,
             Translation& translation) {
  const Box bounds = outline.bounds(placing);
  const double size = bounds.longerSide();
  if (!(size > 1e-30 && size < kLargestValue)) return;
  const double scale = detail / size;
  Polylines lines;
  flattenOutline(outline, Affine::scaling(scale, scale) * Affine::translation(bounds.low * -1) * placing,
                 boxAt({}, {detail, detail}), lines, {});
  translation.spend(shape, shape.weight + lines.points.size() / 16);
  for (size_t i = 0; i < lines.size(); ++i) {
    for (size_t k = 1; k < lines[i].size(); ++k) {
      const Point step = (lines[i][k] - lines[i][k - 1]) * (1 / scale);
      if (lengthOf(step) == 0) continue;
      legs_.push_back({length_, bounds.low + lines[i][k - 1] * (1 / scale), step * (1 / lengthOf(step))});
      length_ += lengthOf(step);
    }
  }
  // Against a stated length of 0, any distance but 0 is endless.
  const double stated = parseNumber(shape["pathLength"]).value_or(-1);
  if (stated >= 0) unit_ = length_ / std::max(stated, 1e-12);
}

std::optional<Affine> Track::frameAt(double distance) const {
  if (legs_.empty() || !(distance >= 0 && distance <= length_)) return std::nullopt;
  const Leg& leg = *std::prev(std::ranges::upper_bound(legs_, distance, {}, &Leg::start));
  return Affine{
      leg.heading, {-leg.heading.y, leg.heading.x}, leg.from + leg.heading * (distance - leg.start)};
}

}  // namespace karat::svg
