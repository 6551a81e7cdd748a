// The three kinds of segment, with one interface, and the walk that takes them from an outline.
//
// The bend bounds the second derivative, so a chord over a step h strays by at most bend * h * h / 8.
#pragma once

#include <utility>

#include "kernel/outline/outline.h"

namespace karat {

// A Point in one register. Compilers seldom see that both coordinates can go through an operation together.
using Pair = double __attribute__((vector_size(16)));

inline Pair pairOf(Point point) { return Pair{point.x, point.y}; }

inline Point midpoint(Point a, Point b) { return (a + b) * 0.5; }

struct LineSegment {
  std::array<Point, 2> p;

  std::pair<LineSegment, LineSegment> halves() const {
    const Point middle = midpoint(p[0], p[1]);
    return {{{p[0], middle}}, {{middle, p[1]}}};
  }
};

// A rational quadratic, with a weight from 0.707 to 1.
struct Conic {
  std::array<Point, 3> p;
  double weight;

  double squaredBend() const {
    const Point difference = (p[0] - p[1]) + (p[2] - p[1]);
    return 4 * dot(difference, difference);
  }
  Point at(double t) const {
    return p[0] + ((p[1] - p[0]) * (2 * weight * t * (1 - t)) + (p[2] - p[0]) * (t * t)) * (1 / divisor(t));
  }
  Point velocity(double t) const {
    const double s = 1 - t;
    const Point sum =
        (p[1] - p[0]) * (weight * s * s) + (p[2] - p[0]) * (s * t) + (p[2] - p[1]) * (weight * t * t);
    return sum * (2 / (divisor(t) * divisor(t)));
  }
  std::pair<Conic, Conic> halves() const {
    const double share = weight / (1 + weight);
    const Point first = p[0] + (p[1] - p[0]) * share;
    const Point second = p[2] + (p[1] - p[2]) * share;
    const Point middle = midpoint(first, second);
    const double halved = std::sqrt((1 + weight) / 2);
    return {{{p[0], first, middle}, halved}, {{middle, second, p[2]}, halved}};
  }
  double divisor(double t) const { return 1 + 2 * (weight - 1) * t * (1 - t); }
};

struct Cubic {
  std::array<Point, 4> p;

  double squaredBend() const {
    const Point first = (p[0] - p[1]) + (p[2] - p[1]);
    const Point second = (p[1] - p[2]) + (p[3] - p[2]);
    return 36 * std::max(dot(first, first), dot(second, second));
  }
  Point at(double t) const { return at(p, t); }
  template <typename PointOrPair>
  static PointOrPair at(const std::array<PointOrPair, 4>& p, double t) {
    const PointOrPair a = p[1] - p[0];
    const PointOrPair b = p[2] - p[1];
    const PointOrPair c = p[3] - p[2];
    return p[0] + (a * 3 + ((b - a) * 3 + ((c - b) - (b - a)) * t) * t) * t;
  }
  Point velocity(double t) const {
    const double s = 1 - t;
    return (p[1] - p[0]) * (3 * s * s) + (p[2] - p[1]) * (6 * s * t) + (p[3] - p[2]) * (3 * t * t);
  }
  std::pair<Cubic, Cubic> halves() const {
    const Point a = midpoint(p[0], p[1]);
    const Point b = midpoint(p[1], p[2]);
    const Point c = midpoint(p[2], p[3]);
    const Point middle = midpoint(midpoint(a, b), midpoint(b, c));
    return {{{p[0], a, midpoint(a, b), middle}}, {{middle, midpoint(b, c), c, p[3]}}};
  }
};

// A curve that needs more even steps than this is halved instead, so that each half can be culled, or take
// fewer. Where it is halved depends on the curve alone, which is why a clip never changes what it lets
// through.
inline constexpr int kMostSteps = 20;

// How many even steps keep within `tolerance`; kMostSteps + 1 stands for any more.
inline int stepsFor(double squaredBend, double tolerance) {
  return 1 + static_cast<int>(
                 std::min<double>(kMostSteps, std::sqrt(std::sqrt(squaredBend) * (1 / (8 * tolerance)))));
}

// For each subpath that is more than a move, calls begin(start, closed), add(segment) for each segment, the
// closing line included, and end(). Every point goes through `place` first.
template <typename Place, typename Visitor>
void walkOutline(const Outline& outline, const Place& place, Visitor& visitor) {
  using enum Outline::Verb;
  const Point* point = outline.points().data();
  const double* weight = outline.weights().data();
  const auto last = outline.verbs().end();
  for (auto verb = outline.verbs().begin(); verb != last;) {
    const Point start = place(*point++);
    const auto next = std::find(++verb, last, Move);
    if (verb == next) continue;
    visitor.begin(start, next[-1] == Close);
    for (Point at = start; verb != next; ++verb) {
      const Point from = at;
      if (*verb == Line) {
        at = place(*point++);
        visitor.add(LineSegment{{from, at}});
      } else if (*verb == Cubic) {
        at = place(point[2]);
        visitor.add(karat::Cubic{{from, place(point[0]), place(point[1]), at}});
        point += 3;
      } else if (*verb == Conic) {
        at = place(point[1]);
        visitor.add(karat::Conic{{from, place(point[0]), at}, *weight++});
        point += 2;
      } else {
        visitor.add(LineSegment{{from, start}});
      }
    }
    visitor.end();
  }
}

}  // namespace karat
