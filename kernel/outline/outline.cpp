#include "kernel/outline/outline.h"

#include "kernel/base/portable_math.h"

namespace karat {
namespace {

constexpr double kQuarterWeight = std::numbers::sqrt2 / 2;

// Safe from overflow and underflow in the squares.
double hypotenuse(Point v) {
  const double larger = std::max(std::abs(v.x), std::abs(v.y));
  return larger == 0 ? 0 : larger * lengthOf({v.x / larger, v.y / larger});
}

}  // namespace

void Outline::clear() {
  recycle(verbs_);
  recycle(points_);
  recycle(weights_);
  start_ = {};
  open_ = false;
}

void Outline::arcTo(Point radii, double degrees, bool large, bool clockwise, Point to) {
  const Point from = current();
  if (from.x == to.x && from.y == to.y) return;
  radii = {std::abs(radii.x), std::abs(radii.y)};
  // An ellipse thinner than this is a line, and growing it to fit could overflow.
  constexpr double kThinnest = 1e-15;
  if (std::min(radii.x, radii.y) <= kThinnest * std::max(radii.x, radii.y)) return lineTo(to);

  // The work is done in the space where the ellipse is a circle, whose radius is the larger of the two.
  double radius = std::max(radii.x, radii.y);
  const Point squash{radii.x / radius, radii.y / radius};
  const auto [sin, cos] = portable::sinCosDegrees(degrees);
  const Affine outlineFromCircle{Point{cos, sin} * squash.x, Point{-sin, cos} * squash.y, from};
  const Point chord{dot(to - from, {cos, sin}) / squash.x, dot(to - from, {-sin, cos}) / squash.y};
  const double span = hypotenuse(chord);
  if (span == 0) return lineTo(to);
  radius = std::max(radius, span / 2);

  // The tangent at the start is the chord, turned back by half the arc's angle.
  const double halfSin = span / 2 / radius;
  const double halfCos = std::sqrt((1 - halfSin) * (1 + halfSin)) * (large ? -1 : 1);
  const double turn = clockwise ? 1 : -1;
  const auto rotated = [&](Point v, portable::SinCos by) {
    return v * by.cos + Point{-v.y, v.x} * (by.sin * turn);
  };
  Point heading = rotated({chord.x / span, chord.y / span}, {-halfSin, halfCos});

  const double angle = 2 * portable::atan2(halfSin, halfCos);
  const int pieces = std::max(1, static_cast<int>(std::ceil(angle / (kPi / 2) - 1e-9)));
  const portable::SinCos half = portable::sinCos(angle / (2 * pieces));
  const double reach = radius * half.sin / half.cos;
  Point at;
  for (int i = 1; i <= pieces; ++i) {
    const Point control = at + heading * reach;
    heading = rotated(rotated(heading, half), half);
    at = control + heading * reach;
    conicTo(outlineFromCircle(control), i == pieces ? to : outlineFromCircle(at), half.cos);
  }
}

void Outline::addRoundedRect(Point corner, Point size, std::array<double, 4> radii) {
  double fit = 1;
  for (size_t i = 0; i < 4; ++i) {
    const double side = i % 2 == 0 ? size.x : size.y;
    const double both = radii[i] + radii[(i + 1) % 4];
    if (both > side) fit = std::min(fit, side / both);
  }
  const Point far = corner + size;
  const std::array<Point, 4> corners{corner, {far.x, corner.y}, far, {corner.x, far.y}};
  constexpr std::array<Point, 4> kLeaving{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

  moveTo(corner + kLeaving[0] * (radii[0] * fit));
  for (const size_t i : {1, 2, 3, 0}) {
    const double radius = radii[i] * fit;
    const Point arrival = corners[i] - kLeaving[(i + 3) % 4] * radius;
    // Where two corners meet, rounding could leave a side that runs backwards.
    if (dot(arrival - current(), kLeaving[(i + 3) % 4]) > 0) lineTo(arrival);
    if (radius > 0) conicTo(corners[i], corners[i] + kLeaving[i] * radius, kQuarterWeight);
  }
  close();
}

void Outline::addEllipse(Point centre, Point radii) {
  const auto at = [&](double x, double y) { return centre + Point{x * radii.x, y * radii.y}; };
  moveTo(at(1, 0));
  conicTo(at(1, 1), at(0, 1), kQuarterWeight);
  conicTo(at(-1, 1), at(-1, 0), kQuarterWeight);
  conicTo(at(-1, -1), at(0, -1), kQuarterWeight);
  conicTo(at(1, -1), at(1, 0), kQuarterWeight);
  close();
}

Box Outline::bounds(const Affine& canvasFromOutline) const {
  Box box;
  for (const Point point : points_) box.include(canvasFromOutline(point));
  return box;
}

}  // namespace karat
