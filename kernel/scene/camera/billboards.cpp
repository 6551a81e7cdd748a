#include "kernel/scene/camera/billboards.h"

#include "kernel/scene/camera/kinds.h"
#include "kernel/scene/ink.h"

namespace karat {
namespace {

// Whether ShapeMaker could still square its coordinates.
bool isWithinBounds(Point point) { return std::abs(point.x) + std::abs(point.y) <= kLargestNumber; }

// Nothing if it lies behind the near plane.
std::optional<std::pair<Point, Point>> pictureOfSegment(Projected from, Projected to) {
  if (!cutSegment(from, to, kBeyondNearPlane) || !isWithinBounds(from.point()) || !isWithinBounds(to.point()))
    return std::nullopt;
  return std::pair{from.point(), to.point()};
}

DepthView viewForBillboards(const Sight& sight, int dimensions, bool linear) {
  DepthView view = sight.depthView(linear);
  // What lies on the ground keeps the order in which it was given.
  view.writesDepth = dimensions == 3;
  return view;
}

}  // namespace

Billboards::Billboards(const Step& step, const PixelRect& canvas, ShapeSink& sink)
    : sight_(*step.place),
      dimensions_(dimensionsOf(*step.item)),
      samples_(sink.samples()),
      plain_(canvas, {}, step.place->clip, samples_),
      deep_(canvas, step.place->clip, viewForBillboards(sight_, dimensions_, step.intensity.has_value()),
            sink.side()) {}

uint32_t Billboards::fade(uint32_t rgba) const {
  return sight_.stance().opacity < 1 ? faded(rgba, sight_.stance().opacity) : rgba;
}

template <typename Make>
Shape Billboards::marker(Vec3 centre, double radius, uint32_t rgba, Make make) {
  const Projected seen = sight_(centre);
  if (!seen.inFront()) return {};
  const Point at = seen.point();
  if (!isWithinBounds(at)) return {};
  const double scale = std::min(sight_.pixelsPerSize(seen.w), kLargestNumber / std::max(radius, 1.0));
  const Shape plain = make(at, scale, fade(rgba));
  if (!sight_.stance().inDepth) return plain;
  return deep_.marker(plain, seen.nearness(), radius * scale, sight_.lens().dropTo(centre.y));
}

Shape Billboards::circle(Vec3 centre, double radius, const Band& band, uint32_t rgba) {
  return marker(centre, radius, rgba, [&](Point at, double scale, uint32_t ink) {
    return plain_.circle(at, radius * scale, band, ink);
  });
}

Shape Billboards::ring(Vec3 centre, double radius, double inner, const Band& band, uint32_t rgba) {
  return marker(centre, radius, rgba, [&](Point at, double scale, uint32_t ink) {
    return plain_.ring(at, radius * scale, inner * scale, band, ink);
  });
}

Shape Billboards::square(Vec3 centre, double radius, double corner, const Band& band, uint32_t rgba) {
  return marker(centre, radius, rgba, [&](Point at, double scale, uint32_t ink) {
    return plain_.square(at, radius * scale, std::min(corner, radius) * scale, band, ink);
  });
}

Shape Billboards::diamond(Vec3 centre, double radius, const Band& band, uint32_t rgba) {
  return marker(centre, radius, rgba, [&](Point at, double scale, uint32_t ink) {
    return plain_.diamond(at, radius * scale, band, ink);
  });
}

Shape Billboards::triangle(Vec3 centre, double radius, const Band& band, uint32_t rgba) {
  return marker(centre, radius, rgba, [&](Point at, double scale, uint32_t ink) {
    return plain_.triangle(at, radius * scale, band, ink);
  });
}

Shape Billboards::line(Vec3 from, Vec3 to, double width, bool butt, const Band& band, uint32_t rgba) {
  const double pixels = std::min(width * sight_.pixelsPerSize(1), kLargestNumber);
  const bool tapers = taper(sight_.stance());
  if (tapers || sight_.stance().inDepth) {
    const Band sampled(band.aa > kDefaultAa ? band.aa * samples_ : band.aa);
    return deep_.rod(sight_(from), sight_(to), tapers ? RodWidth{0, pixels / 2} : RodWidth{pixels / 2, 0},
                     butt, sampled, fade(rgba), sight_.lens().dropTo(0.5 * (from.y + to.y)));
  }
  const auto ends = pictureOfSegment(sight_(from), sight_(to));
  if (!ends) return {};
  return butt ? plain_.buttLine(ends->first, ends->second, pixels, band, rgba)
              : plain_.roundLine(ends->first, ends->second, pixels, band, rgba);
}

Shape Billboards::glowSegment(Vec3 from, Vec3 to, Vec3 middle, double rim, uint32_t ladder) {
  if (sight_.stance().inDepth) {
    Projected seen = sight_(middle);
    seen.w = std::max(seen.w, kNearPlane);
    return deep_.glowSegment(sight_(from), sight_(to), rim, ladder, seen.nearness(),
                             sight_.lens().dropTo(middle.y));
  }
  const auto ends = pictureOfSegment(sight_(from), sight_(to));
  return ends ? plain_.glowSegment(ends->first, ends->second, rim, ladder) : Shape{};
}

}  // namespace karat
