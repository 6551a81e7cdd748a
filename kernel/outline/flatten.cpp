#include "kernel/outline/flatten.h"

#include "kernel/outline/curves.h"

namespace karat {
namespace {

// Chords lie inside a curve, and each cuts off two thirds of its bulge times its length. Moving the inner
// vertices out, by a share of their second difference, gives that area back. A second difference is eight
// bulges.
struct Stepping {
  double step;
  double outward;
};

constexpr auto kSteppings = [] {
  std::array<Stepping, kMostSteps + 1> steppings{};
  for (int steps = 2; steps <= kMostSteps; ++steps)
    steppings[steps] = {1.0 / steps, steps / (12.0 * (steps - 1))};
  return steppings;
}();

Pair pairAt(const Conic& curve, double t) { return pairOf(curve.at(t)); }
Pair pairAt(const Cubic& curve, double t) {
  return Cubic::at<Pair>({pairOf(curve.p[0]), pairOf(curve.p[1]), pairOf(curve.p[2]), pairOf(curve.p[3])}, t);
}

class Flattener {
 public:
  Flattener(const Box& visible, Polylines& out, const Cancellation& cancellation)
      : visible_(visible), out_(out), cancellation_(cancellation) {}

  void begin(Point start, bool /*closed*/) { stage(start); }
  void end() {
    flush();
    out_.endPolyline();
  }
  void add(const LineSegment& line) { stage(line.p[1]); }

  template <typename Curve>
  void add(const Curve& curve) {
    // Most curves of a detailed drawing are tiny, and neither roots nor a branch are spent on telling those
    // apart. A single chord cannot make up its area, so it has to be flatter.
    const double squaredBend = curve.squaredBend();
    const auto exceeds = [&](double flatnesses) {
      return squaredBend >= flatnesses * kFlatness * flatnesses * kFlatness ? 1 : 0;
    };
    int steps = 1 + exceeds(2) + exceeds(8 * 2 * 2) + exceeds(8 * 3 * 3);
    if (exceeds(8 * 4 * 4)) steps = isInSight(curve) ? stepsFor(squaredBend, kFlatness) : 1;
    if (steps > kMostSteps) {
      const auto [first, second] = curve.halves();
      add(first);
      add(second);
      return;
    }
    stageInnerVertices(curve, steps);
    stage(curve.p.back());
  }

 private:
  static constexpr int kVerticesAtOnce = 3;
  static constexpr size_t kMostStaged = 128;

  template <typename Curve>
  bool isInSight(const Curve& curve) const {
    Box hull;
    for (const Point point : curve.p) hull.include(point);
    return !hull.misses(visible_);
  }

  // It works out a few at a time, wanted or not.
  template <typename Curve>
  void stageInnerVertices(const Curve curve, int steps) {
    const auto [step, outward] = kSteppings[steps];
    Pair* const inner = staged_ + count_;
    count_ += static_cast<size_t>(steps - 1);
    Pair before = pairOf(curve.p[0]);
    Pair here = pairAt(curve, step);
    int done = 0;
    do {
      for (int i = 0; i < kVerticesAtOnce; ++i, ++done) {
        const Pair after = pairAt(curve, (done + 2) * step);
        inner[done] = here + ((here - before) + (here - after)) * outward;
        before = std::exchange(here, after);
      }
    } while (done < steps - 1);
  }

  void stage(Point point) {
    staged_[count_++] = pairOf(point);
    if (count_ >= kMostStaged) flush();
  }

  void flush() {
    const size_t first = out_.points.size();
    out_.points.resize(first + count_);
    std::transform(staged_, staged_ + std::exchange(count_, 0), out_.points.data() + first, [](Pair pair) {
      return Point{pair[0], pair[1]};
    });
    if (++flushes_ % 64 != 0) return;
    checkVertexCount(out_.points.size());
    cancellation_.throwIfFired();
  }

  Box visible_;
  Polylines& out_;
  const Cancellation& cancellation_;
  size_t flushes_ = 0;
  size_t count_ = 0;
  Pair staged_[kMostStaged + kMostSteps + kVerticesAtOnce];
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
