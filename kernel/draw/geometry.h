// Points and transforms on the host, in double precision.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

namespace karat {

inline constexpr double kPi = std::numbers::pi;

struct Point {
  double x = 0;
  double y = 0;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
inline double lengthOf(Point vector) { return std::sqrt(vector.x * vector.x + vector.y * vector.y); }

inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
inline double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }

// Values are named by their spaces, so that products read right: canvasFromItem * itemFromPaint.
struct Affine {
  Point xAxis{1, 0};  // where the unit vectors and the origin go
  Point yAxis{0, 1};
  Point origin;

  static Affine scaling(double x, double y) { return {{x, 0}, {0, y}, {}}; }
  static Affine translation(Point by) { return {{1, 0}, {0, 1}, by}; }

  Point vector(Point v) const { return xAxis * v.x + yAxis * v.y; }
  Point operator()(Point p) const { return vector(p) + origin; }
  Affine operator*(const Affine& inner) const {
    return {vector(inner.xAxis), vector(inner.yAxis), (*this)(inner.origin)};
  }

  double determinant() const { return cross(xAxis, yAxis); }
  bool keepsAxes() const { return xAxis.y == 0 && yAxis.x == 0; }

  // Whether it only moves, turns, mirrors and scales evenly.
  bool keepsShapes() const {
    const double unevenness = std::abs(dot(xAxis, xAxis) - dot(yAxis, yAxis)) + std::abs(dot(xAxis, yAxis));
    return unevenness <= 1e-9 * dot(xAxis, xAxis);
  }

  // The most that it stretches any length.
  double largestScale() const {
    return 0.5 * (lengthOf({xAxis.x + yAxis.y, xAxis.y - yAxis.x}) +
                  lengthOf({xAxis.x - yAxis.y, xAxis.y + yAxis.x}));
  }

  // Nothing if it flattens the plane, or all but does.
  std::optional<Affine> inverse() const {
    const double area = determinant();
    if (!(std::abs(area) > 1e-120)) return std::nullopt;
    Affine back{{yAxis.y / area, -xAxis.y / area}, {-yAxis.x / area, xAxis.x / area}, {}};
    back.origin = back.vector(origin) * -1;
    return back;
  }
};

}  // namespace karat
