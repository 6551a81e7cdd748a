// Points in three dimensions on the host, before and after projection.
#pragma once

#include "kernel/draw/geometry.h"

namespace karat {

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(Vec3 a, double factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
inline double dotOf(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 crossOf(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Zero for one that has no direction, or is too long to square.
inline Vec3 unitOf(Vec3 vector) {
  const double squared = dotOf(vector, vector);
  return squared > 1e-300 && squared < 1e300 ? vector * (1 / std::sqrt(squared)) : Vec3{};
}

// In the world's units: nothing nearer to the eye's plane is drawn.
inline constexpr double kNearPlane = 0.02;

// Homogeneous, so that a straight line stays one even where it passes behind the eye. In perspective w is the
// depth, and otherwise 1.
struct Projected {
  double x = 0;
  double y = 0;
  double w = 1;
  double z = 0;

  bool inFront() const { return w >= kNearPlane; }
  Point point() const { return {x / w, y / w}; }
  // What the lanes compare: it grows toward the eye, and is linear across a plane's picture.
  double nearness() const { return z / w; }
};

// Where a measure that is linear along the way falls to 0. It is worked out from the nearer end, since the
// other may be so far off that it would swamp the answer.
inline Projected crossingOf(const Projected& a, double atA, const Projected& b, double atB) {
  const bool fromA = std::abs(atA) <= std::abs(atB);
  const Projected& from = fromA ? a : b;
  const Projected& to = fromA ? b : a;
  const double share = fromA ? atA / (atA - atB) : atB / (atB - atA);
  return {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share,
          from.w + (to.w - from.w) * share, from.z + (to.z - from.z) * share};
}

// Keeps the points at which it is not negative.
struct HalfSpace {
  double x = 0;
  double y = 0;
  double w = 0;
  double constant = 0;

  double operator()(const Projected& p) const { return x * p.x + y * p.y + w * p.w + constant; }
};

inline constexpr HalfSpace kBeyondNearPlane{0, 0, 1, -kNearPlane};

// False if nothing is left.
inline bool cutSegment(Projected& from, Projected& to, const HalfSpace& kept) {
  const double atFrom = kept(from);
  const double atTo = kept(to);
  if (atFrom >= 0 && atTo >= 0) return true;
  if (!(atFrom >= 0 || atTo >= 0)) return false;
  Projected crossing = crossingOf(from, atFrom, to, atTo);
  crossing.w = std::max(crossing.w, kNearPlane);
  (atFrom < 0 ? from : to) = crossing;
  return true;
}

// Calls add(corner) for each corner of what is left of a closed polygon.
template <typename Polygon, typename Add>
void cutPolygon(const Polygon& corners, const HalfSpace& kept, Add add) {
  for (size_t i = 0; i < corners.size(); ++i) {
    Projected from = corners[i];
    Projected to = corners[i + 1 == corners.size() ? 0 : i + 1];
    const bool leaves = kept(to) < 0;
    if (!cutSegment(from, to, kept)) continue;
    add(from);
    if (leaves) add(to);
  }
}

}  // namespace karat
