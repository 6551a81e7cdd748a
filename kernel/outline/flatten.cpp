#include "kernel/outline/flatten.h"

#include "kernel/outline/curves.h"

namespace karat {
namespace {

class Flattener {
 public:
  Flattener(const Box& visible, Polylines& out, const Cancellation& cancellation)
      : visible_(visible), out_(out), cancellation_(cancellation) {}

  void begin(Point start, bool /*closed*/) { out_.points.push_back(start); }
  void end() { out_.endPolyline(); }
  void add(const LineSegment& line) { out_.points.push_back(line.p[1]); }

  template <typename Curve>
  void add(const Curve& curve) {
    Box hull;
    for (const Point point : curve.p) hull.include(point);
    if (!hull.misses(visible_)) {
      const double bend = curve.bend();
      const int steps = stepsFor(bend, kFlatness);
      if (steps > kMostSteps) {
        const auto [first, second] = curve.halves();
        add(first);
        add(second);
        return;
      }
      // A single chord cannot make up its area, so it has to be flatter.
      if (bend > 2 * kFlatness) addInnerVertices(curve, std::max(steps, 2));
    }
    out_.points.push_back(curve.p.back());
    if (++curves_ % 1024 == 0) {
      checkVertexCount(out_.points.size());
      cancellation_.throwIfFired();
    }
  }

 private:
  // Chords lie inside a curve, and each cuts off two thirds of its bulge times its length. Moving the inner
  // vertices out gives that area back. A second difference is eight bulges.
  template <typename Curve>
  void addInnerVertices(const Curve& curve, int steps) {
    const double step = 1.0 / steps;
    const double outward = steps / (12.0 * (steps - 1));
    double x[kMostSteps + 1];
    double y[kMostSteps + 1];
    const Curve local = curve;
    for (int i = 0; i <= steps; ++i) {
      const Point point = local.at(i * step);
      x[i] = point.x;
      y[i] = point.y;
    }
    const size_t first = out_.points.size();
    out_.points.resize(first + steps - 1);
    Point* const inner = &out_.points[first];
    for (int i = 1; i < steps; ++i) {
      const Point here{x[i], y[i]};
      inner[i - 1] =
          here + ((here - Point{x[i - 1], y[i - 1]}) + (here - Point{x[i + 1], y[i + 1]})) * outward;
    }
  }

  Box visible_;
  Polylines& out_;
  const Cancellation& cancellation_;
  size_t curves_ = 0;
};

}  // namespace

void flattenOutline(const Outline& outline, const Affine& canvasFromOutline, const Box& visible,
                    Polylines& out, const Cancellation& cancellation) {
  out.clear();
  Flattener flattener(visible.grown({1, 1}), out, cancellation);
  walkOutline(outline, canvasFromOutline, flattener);
  checkVertexCount(out.points.size());
}

void checkVertexCount(size_t count) {
  if (count > kMostVertices) {
    fail(ErrorCode::OverLimit, ": flattens to more than the limit of {} vertices", kMostVertices);
  }
}

}  // namespace karat
