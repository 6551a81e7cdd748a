// A shape's boundary: subpaths of lines and curves, in the space of whoever made it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernel/draw/geometry.h"

namespace karat {

// Empty until it includes a point.
struct Box {
  Point low{HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL};

  void include(Point p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y)};
  }
  double longerSide() const { return std::max(high.x - low.x, high.y - low.y); }
  Box grown(Point by) const { return {low - by, high + by}; }
  bool contains(const Box& other) const {
    return low.x <= other.low.x && low.y <= other.low.y && high.x >= other.high.x && high.y >= other.high.y;
  }
  bool misses(const Box& other) const {
    return high.x < other.low.x || low.x > other.high.x || high.y < other.low.y || low.y > other.high.y;
  }
};

// Coordinates are finite, and at most about 1e150 once transformed. As in SVG, drawing that does not follow a
// moveTo starts where the last subpath did.
class Outline {
 public:
  enum class Verb : uint8_t { Move, Line, Conic, Cubic, Close };

  void moveTo(Point to) {
    verbs_.push_back(Verb::Move);
    points_.push_back(start_ = to);
    open_ = true;
  }
  void lineTo(Point to) {
    add(Verb::Line);
    points_.push_back(to);
  }
  void quadTo(Point control, Point to) { conicTo(control, to, 1); }
  // A weight of cos(a / 2) gives exactly an elliptical arc of angle a, which is at most a right angle.
  void conicTo(Point control, Point to, double weight) {
    add(Verb::Conic);
    points_.push_back(control);
    points_.push_back(to);
    weights_.push_back(weight);
  }
  void cubicTo(Point first, Point second, Point to) {
    add(Verb::Cubic);
    points_.push_back(first);
    points_.push_back(second);
    points_.push_back(to);
  }
  // SVG's elliptical arc, with its corrections for radii that are zero or too small.
  void arcTo(Point radii, double degrees, bool large, bool clockwise, Point to);
  void close() {
    if (open_) verbs_.push_back(Verb::Close);
    open_ = false;
  }
  // Keeps its memory for the next outline, unless that is a lot.
  void clear();

  // These start where SVG's do and run clockwise. Radii run clockwise from the top left, and all shrink by
  // one factor if they do not fit.
  void addRoundedRect(Point corner, Point size, std::array<double, 4> radii = {});
  void addEllipse(Point centre, Point radii);

  bool empty() const { return verbs_.empty(); }
  Point current() const { return open_ ? points_.back() : start_; }
  const std::vector<Verb>& verbs() const { return verbs_; }
  const std::vector<Point>& points() const { return points_; }
  const std::vector<double>& weights() const { return weights_; }  // one for each conic

  // Of its points, control points included, so not always tight.
  Box bounds(const Affine& canvasFromOutline) const;

 private:
  void add(Verb verb) {
    if (!open_) moveTo(start_);
    verbs_.push_back(verb);
  }

  std::vector<Verb> verbs_;
  std::vector<Point> points_;
  std::vector<double> weights_;
  Point start_;
  bool open_ = false;
};

// Empties a vector that a thread reuses from shape to shape. One vast shape does not keep its memory for
// good.
template <typename T>
void recycle(std::vector<T>& values) {
  if (values.capacity() * sizeof(T) > size_t{4} << 20) std::vector<T>().swap(values);
  values.clear();
}

}  // namespace karat
