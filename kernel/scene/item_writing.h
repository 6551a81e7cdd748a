// Writing outlines and transforms into the items that others expand into.
#pragma once

#include <initializer_list>

#include "karat/v1/scene.pb.h"
#include "kernel/base/portable_math.h"
#include "kernel/draw/geometry.h"

namespace karat {

inline void addVerb(v1::PackedPath& path, v1::PackedPath::Verb verb,
                    std::initializer_list<Point> points = {}) {
  path.add_verbs(verb);
  for (const Point point : points) {
    path.add_points(point.x);
    path.add_points(point.y);
  }
}

// Clockwise.
inline Affine turningBy(double degrees) {
  const auto [sin, cos] = portable::sinCosDegrees(degrees);
  return {{cos, sin}, {-sin, cos}, {}};
}

inline void setTransform(v1::Group& group, const Affine& transform) {
  for (const Point column : {transform.xAxis, transform.yAxis, transform.origin}) {
    group.add_transform(column.x);
    group.add_transform(column.y);
  }
}

}  // namespace karat
