// Points that are flat or in space, so that a decoration is written once for both.
#pragma once

#include <array>

#include "kernel/draw/space.h"
#include "kernel/scene/fields.h"

namespace karat {

// As an item gives it: a flat one has only x and y.
using Spot = Vec3;

inline double distanceBetween(Spot a, Spot b) {
  const Spot gap = b - a;
  return std::sqrt(dotOf(gap, gap));
}

inline Spot onCubic(const std::array<Spot, 4>& points, double t) {
  const double s = 1 - t;
  return points[0] * (s * s * s) + points[1] * (3 * s * s * t) + points[2] * (3 * s * t * t) +
         points[3] * (t * t * t);
}

// A checked column of them.
class Spots {
 public:
  Spots(std::string_view field, const Numbers& numbers, bool inSpace)
      : numbers_(numbers.data()),
        inSpace_(inSpace),
        size_(countGroups(field, numbers, inSpace ? 3 : 2, "point")) {
    checkCoordinates(field, numbers_, 0, numbers.size());
  }

  // Of a field and its twin that ends in 3d.
  static Spots either(const char* field, const Numbers& flat, const Numbers& inSpace) {
    if (inSpace.empty()) return {field, flat, false};
    if (!flat.empty()) fail(ErrorCode::BadInput, "{0}3d: give either {0} or {0}3d, not both", field);
    return {fmt::format("{}3d", field), inSpace, true};
  }

  // Of a field named `at`.
  static Spots single(const Numbers& at) {
    if (at.size() != 2 && at.size() != 3)
      fail(ErrorCode::BadInput, "at: has {} numbers, but takes 2 or 3", at.size());
    return {"at", at, at.size() == 3};
  }

  bool inSpace() const { return inSpace_; }
  uint32_t size() const { return size_; }
  Spot operator[](size_t i) const {
    const double* spot = numbers_ + (inSpace_ ? 3 : 2) * i;
    return {spot[0], spot[1], inSpace_ ? spot[2] : 0};
  }

 private:
  const double* numbers_;
  bool inSpace_;
  uint32_t size_;
};

}  // namespace karat
