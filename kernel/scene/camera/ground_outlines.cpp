#include "kernel/scene/camera/ground_outlines.h"

#include "kernel/outline/curves.h"
#include "kernel/outline/stroke.h"
#include "kernel/scene/camera/sight.h"
#include "kernel/scene/vector/brushes.h"
#include "kernel/scene/vector/path_item.h"

namespace karat {
namespace {

// An outline seen from straight above, as large as any part of it comes out on the canvas.
class GroundPlan {
 public:
  // In pixels.
  static constexpr int32_t kWidest = 100'000'000;

  GroundPlan(const Outline& outline, double margin, const Sight& sight) {
    const Box box = outline.empty() ? Box{{}, {}} : outline.bounds({}).grown({margin, margin});
    const Stance& stance = sight.stance();
    double depth = HUGE_VAL;
    for (const double x : {box.low.x, box.high.x}) {
      for (const double y : {box.low.y, box.high.y})
        depth = std::min(depth, sight(stance.onGround({x, y})).w);
    }
    // Ground that is much nearer than the eye is high lies outside the picture.
    if (sight.lens().perspective)
      depth = std::max({depth, sight.lens().dropTo(stance.ground) / 2, kNearPlane});
    const double wanted = sight.lens().focal * stance.groundFromItem.largestScale() / depth;
    scale_ = std::clamp(std::min(wanted, kWidest / std::max(box.longerSide(), 1e-30)), 1e-50, 1e50);
    corner_ = box.low;
  }

  Affine planFromItem() const { return Affine::scaling(scale_, scale_) * Affine::translation(corner_ * -1); }
  static PixelRect bounds() { return {0, 0, kWidest, kWidest}; }
  void backToItem(Polylines& polylines) const {
    for (Point& point : polylines.points) point = corner_ + point * (1 / scale_);
  }

 private:
  double scale_;
  Point corner_;
};

void projectPoints(std::span<const Point> points, const Sight& sight, std::vector<Projected>& out) {
  out.clear();
  for (const Point point : points) out.push_back(sight(sight.stance().onGround(point)));
}

// Keeps the rasteriser's products finite.
Point boundedPoint(const Projected& seen) {
  const auto bounded = [](double value) { return std::max(-1e140, std::min(1e140, value)); };
  return {bounded(seen.point().x), bounded(seen.point().y)};
}

void fillLoops(const Polylines& loops, FillRule rule, bool hardEdges, const Brush& brush, const Sight& sight,
               const VectorJob& job) {
  std::vector<Projected> corners;
  Polylines seen;
  for (size_t loop = 0; loop < loops.size(); ++loop) {
    projectPoints(loops[loop], sight, corners);
    cutPolygon(corners, kBeyondNearPlane,
               [&](const Projected& kept) { seen.points.push_back(boundedPoint(kept)); });
    seen.endPolyline();
  }
  rasterise(seen, rule, hardEdges, brush, job.sink, job.cancellation);
}

// In the scene's pixels.
void projectPolylines(const Polylines& polylines, const Stance& stance, Outline& seen) {
  const auto project = [&](Point point) { return (*stance.lens)(stance.world(stance.onGround(point))); };
  for (size_t line = 0; line < polylines.size(); ++line) {
    const std::span<const Point> points = polylines[line];
    bool whole = true;
    for (size_t i = 1; i < points.size(); ++i) {
      Projected from = project(points[i - 1]);
      Projected to = project(points[i]);
      const bool enters = !from.inFront();
      whole = whole && !enters && to.inFront();
      if (!cutSegment(from, to, kBeyondNearPlane)) continue;
      if (i == 1 || enters) seen.moveTo(boundedPoint(from));
      seen.lineTo(boundedPoint(to));
    }
    if (whole && points.size() > 2 && points.front().x == points.back().x &&
        points.front().y == points.back().y)
      seen.close();
  }
}

class OutlineCopier {
 public:
  explicit OutlineCopier(Outline& copy) : copy_(copy) {}

  void begin(Point start, bool closed) {
    copy_.moveTo(start);
    closed_ = closed;
  }
  void add(const LineSegment& line) { copy_.lineTo(line.p[1]); }
  void add(const Conic& conic) { copy_.conicTo(conic.p[1], conic.p[2], conic.weight); }
  void add(const Cubic& cubic) { copy_.cubicTo(cubic.p[1], cubic.p[2], cubic.p[3]); }
  void end() {
    if (closed_) copy_.close();
  }

 private:
  Outline& copy_;
  bool closed_ = false;
};

void strokeOnGround(const Outline& outline, const StrokeStyle& style, bool hardEdges, const Brush& brush,
                    const Place& place, const VectorJob& job) {
  const Stance& stance = *place.stance;
  Polylines polylines;
  if (!stance.pixelSizes) {
    const Sight sight(place);
    const GroundPlan plan(outline, style.width, sight);
    traceStroke(outline, plan.planFromItem(), style, GroundPlan::bounds(), polylines, job.cancellation);
    plan.backToItem(polylines);
    return fillLoops(polylines, FillRule::NonZero, hardEdges, brush, sight, job);
  }

  Outline seen;
  if (place.inPerspective()) {
    flattenOnGround(outline, place, polylines, job.cancellation);
    projectPolylines(polylines, stance, seen);
  } else {
    OutlineCopier copier(seen);
    walkOutline(outline, stance.lens->screenFromGround() * stance.groundFromItem, copier);
  }
  strokeOutline(seen, place.canvasFromItem, style, job.strokesHard(hardEdges, style.width), brush, job.sink,
                job.cancellation);
}

}  // namespace

void flattenOnGround(const Outline& outline, const Place& place, Polylines& out,
                     const Cancellation& cancellation) {
  const GroundPlan plan(outline, 0, Sight(place));
  flattenOutline(outline, plan.planFromItem(), boxOf(GroundPlan::bounds()), out, cancellation);
  plan.backToItem(out);
}

void fillOnGround(const Outline& outline, FillRule rule, bool hardEdges, const Brush& brush,
                  const Place& place, const VectorJob& job) {
  if (!place.inPerspective())
    return fillOutline(outline, flattened(place).canvasFromItem, rule, hardEdges, brush, job.sink,
                       job.cancellation);
  const Sight sight(place);
  if (outline.empty() || sight.pixelsUnder(outline.bounds({}), place.clip).empty()) return;
  Polylines loops;
  flattenOnGround(outline, place, loops, job.cancellation);
  fillLoops(loops, rule, hardEdges, brush, sight, job);
}

void lowerOnGround(const v1::Path& path, const Place& place, const VectorJob& job) {
  VectorJob painting = job;
  if (!place.inPerspective()) painting.canvasFromItem = flattened(place).canvasFromItem;
  lowerPath(
      path, painting,
      [&](const Outline& outline, const Brush& brush) {
        fillOnGround(outline, fillRuleOf(path), job.fillsHard(path.hard_edges()), brush, place, job);
      },
      [&](const Outline& outline, const StrokeStyle& style, const Brush& brush) {
        strokeOnGround(outline, style, path.hard_edges(), brush, place, job);
      });
}

}  // namespace karat
