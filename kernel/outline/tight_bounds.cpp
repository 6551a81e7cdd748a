#include "kernel/outline/tight_bounds.h"

#include <functional>

#include "kernel/outline/curves.h"

namespace karat {
namespace {

// A curve's velocity is in proportion to the quadratic Bézier of these.
std::array<Point, 3> hodographOf(const Cubic& curve) {
  return {curve.p[1] - curve.p[0], curve.p[2] - curve.p[1], curve.p[3] - curve.p[2]};
}
std::array<Point, 3> hodographOf(const Conic& curve) {
  return {(curve.p[1] - curve.p[0]) * curve.weight, (curve.p[2] - curve.p[0]) * 0.5,
          (curve.p[2] - curve.p[1]) * curve.weight};
}

struct BoundsFinder {
  Box box;

  void begin(Point start, bool /*closed*/) { box.include(start); }
  void end() {}
  void add(const LineSegment& line) { box.include(line.p[1]); }

  template <typename Curve>
  void add(const Curve& curve) {
    box.include(curve.p.back());
    const Point first = curve.p[1];
    const Point second = curve.p[curve.p.size() - 2];
    const auto [from, by, to] = hodographOf(curve);
    if (std::min(first.x, second.x) < box.low.x || std::max(first.x, second.x) > box.high.x)
      includeTurns(curve, from.x, by.x, to.x);
    if (std::min(first.y, second.y) < box.low.y || std::max(first.y, second.y) > box.high.y)
      includeTurns(curve, from.y, by.y, to.y);
  }

  template <typename Curve>
  void includeTurns(const Curve& curve, double from, double by, double to) {
    const double discriminant = by * by - from * to;
    if (discriminant < 0) return;
    // This form of the roots stays accurate as the quadratic becomes a line.
    const double q = (from - by) + std::copysign(std::sqrt(discriminant), from - by);
    const double leading = from - 2 * by + to;
    for (const double t : {leading != 0 ? q / leading : 0, q != 0 ? from / q : 0}) {
      if (t > 0 && t < 1) box.include(curve.at(t));
    }
  }
};

}  // namespace

Box tightBounds(const Outline& outline) {
  BoundsFinder finder;
  walkOutline(outline, std::identity(), finder);
  return finder.box;
}

}  // namespace karat
