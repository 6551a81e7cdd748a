// Leads a pen along an outline, in steps that are short enough and turn little enough for it.
#include "kernel/outline/stroke.h"

#include <functional>

#include "kernel/base/scratch.h"
#include "kernel/outline/curves.h"
#include "kernel/outline/dasher.h"
#include "kernel/outline/rasterise.h"
#include "kernel/outline/retracing.h"

namespace karat {
namespace {

// A vector with a smaller square has no direction.
constexpr double kLeastSquare = 1e-290;

std::optional<Point> directionOf(Point vector, double negligible = 0) {
  const double square = dot(vector, vector);
  if (!(square > std::max(negligible * negligible, kLeastSquare))) return std::nullopt;
  return vector * (1 / std::sqrt(square));
}

// Toward the first control point that is somewhere else; nothing if none is.
template <typename Segment>
std::optional<Point> startHeading(const Segment& segment, double negligible) {
  for (size_t i = 1; i < segment.p.size(); ++i) {
    if (const auto heading = directionOf(segment.p[i] - segment.p[0], negligible)) return heading;
  }
  return std::nullopt;
}

template <typename Segment>
Station endStation(const Segment& segment, double negligible, Point fallback) {
  for (size_t i = segment.p.size() - 1; i-- > 0;) {
    if (const auto heading = directionOf(segment.p.back() - segment.p[i], negligible))
      return {segment.p.back(), *heading};
  }
  return {segment.p.back(), fallback};
}

// Rounding in a file often leaves a control point just beside its end, where the curve then hooks round in no
// distance at all. A wide pen would swing out there, and leave an ear that browsers do not draw.
void dropStubs(Cubic& curve, double radius) {
  const double stub = std::min(lengthOf(curve.p[3] - curve.p[0]) / 500, radius / 50);
  for (const auto& [end, control] : {std::pair(0, 1), std::pair(3, 2)}) {
    const Point handle = curve.p[control] - curve.p[end];
    if (dot(handle, handle) < stub * stub) curve.p[control] = curve.p[end];
  }
}

// Gauss-Legendre quadrature with five points.
template <typename Curve>
double roughLength(const Curve& curve, double from, double to) {
  constexpr std::array<std::pair<double, double>, 5> kNodes{{{-0.906179845938664, 0.236926885056189},
                                                             {-0.538469310105683, 0.478628670499366},
                                                             {0, 0.568888888888889},
                                                             {0.538469310105683, 0.478628670499366},
                                                             {0.906179845938664, 0.236926885056189}}};
  const double half = (to - from) / 2;
  double sum = 0;
  for (const auto& [place, weight] : kNodes)
    sum += weight * lengthOf(curve.velocity(from + half * (1 + place)));
  return sum * half;
}

template <typename Curve>
double refinedLength(const Curve& curve, double from, double to, double rough, double tolerance) {
  const double middle = (from + to) / 2;
  const double first = roughLength(curve, from, middle);
  const double second = roughLength(curve, middle, to);
  if (std::abs(first + second - rough) <= tolerance || to - from < 1e-4) return first + second;
  return refinedLength(curve, from, middle, first, tolerance) +
         refinedLength(curve, middle, to, second, tolerance);
}

// `Follower` is the pen, or a Dasher in front of it.
template <typename Follower>
class Stroker {
  static constexpr bool kDashed = std::is_same_v<Follower, Dasher>;

 public:
  Stroker(Pen& pen, Follower& follower, Retracing& retracing, const Affine& canvasFromOutline, double radius,
          double tolerance, const PixelRect& clip, const Cancellation& cancellation)
      : pen_(pen),
        follower_(follower),
        retracing_(retracing),
        canvasFromOutline_(canvasFromOutline),
        radius_(radius),
        tolerance_(tolerance),
        negligible_(1e-7 / canvasFromOutline.largestScale()),
        // Anything longer is halved, for the sake of culling dashes, or of precision.
        longest_(std::max(tolerance / kFlatness * (kDashed ? 256 : 1e6), 4 * radius)),
        fewestSteps_(radius > 40 * tolerance ? 4 : 1),
        cancellation_(cancellation) {
    // A square cap reaches furthest. Miters do not count, because joins are made even out of sight.
    const Affine& map = canvasFromOutline;
    const Point reach{lengthOf({map.xAxis.x, map.yAxis.x}), lengthOf({map.xAxis.y, map.yAxis.y})};
    inSight_ = boxOf(clip).grown(reach * (1.5 * radius) + Point{2, 2});
  }

  void begin(Point start, bool closed) {
    pen_.beginSubpath(closed);
    here_ = {start, {1, 0}};
    begun_ = false;
    lastLine_ = {};
    lastTwin_.reset();
    ++segments_;
    if constexpr (kDashed) phase_ = follower_.startingPhase();
  }

  template <typename Segment>
  void add(Segment segment) {
    if constexpr (std::is_same_v<Segment, Cubic>) dropStubs(segment, radius_);
    const std::optional<Point> heading = startHeading(segment, negligible_);
    if (!heading) return;
    here_ = {segment.p[0], *heading};
    if (begun_) {
      follower_.turn(*heading);
    } else {
      start();
    }
    if constexpr (kDashed) {
      phase_ = follow(segment, phase_, std::nullopt);
    } else {
      followOnce(segment);
    }
  }

  // A subpath of no length has only its caps, and they lie along the x axis.
  void end() {
    if (!begun_) start();
    pen_.endSubpath();
  }

 private:
  void start() {
    begun_ = true;
    if constexpr (kDashed) {
      follower_.begin(here_);
    } else {
      pen_.lower(here_, true);
    }
  }

  // Lifts the pen over what it has drawn already.
  template <typename Segment>
  void followOnce(Segment segment) {
    const Point lineBefore = lastLine_;
    constexpr bool kLine = std::is_same_v<Segment, LineSegment>;
    lastLine_ = kLine ? segment.p[1] - segment.p[0] : Point{};
    if (retracing_.possible() && glidedOver(segment)) return;
    if constexpr (kLine) {
      // A line may also turn straight back over part of the one before.
      const double back = -dot(lineBefore, here_.heading);
      const double aside = std::abs(cross(lineBefore, here_.heading));
      if (back > 0 && aside * std::max(back, radius_) < back * tolerance_ / 16 && aside < back * 1e-3) {
        const bool passes = dot(lastLine_, here_.heading) > back + negligible_;
        segment.p[0] = here_.at = passes ? here_.at + here_.heading * back : segment.p[1];
        pen_.glideTo(here_, false);
        if (!passes) return;
      }
    }
    follow(segment, 0, std::nullopt);
  }

  template <typename Segment>
  bool glidedOver(const Segment& segment) {
    // Segments that are barely longer than the search's resolution could be taken for their neighbours.
    const bool tiny = !directionOf(segment.p[segment.p.size() / 2] - segment.p[0], tolerance_ / 64);
    ++segments_;
    const std::optional<uint32_t> before =
        std::exchange(lastTwin_, tiny ? std::nullopt : retracing_.twinOf(segment.p, segments_));
    if (!lastTwin_) return false;
    here_ = endStation(segment, negligible_, here_.heading);
    pen_.glideTo(here_, before && (*before + 1 == *lastTwin_ || *lastTwin_ + 1 == *before));
    return true;
  }

  // Returns the phase at the segment's end, which the caller may already know.
  template <typename Segment>
  double follow(const Segment& segment, double phase, std::optional<double> endPhase) {
    constexpr bool kLine = std::is_same_v<Segment, LineSegment>;
    if (++stretches_ % 1024 == 0) {
      checkVertexCount(std::max(stretches_ / 2, pen_.vertexCount()));
      cancellation_.throwIfFired();
    }
    Box hull;
    for (const Point point : segment.p) hull.include(point);
    const double size = hull.longerSide();
    int steps = 1;
    if constexpr (!kLine) steps = stepsFor(segment.squaredBend(), tolerance_);
    // Far from the origin there may be no doubles left between the ends.
    const bool halve = (size > longest_ || steps > kMostSteps) &&
                       size > 1e-14 * std::max(std::abs(hull.low.x), std::abs(hull.low.y));
    if constexpr (kLine && !kDashed) {
      if (!halve) {
        pen_.lineTo(here_.at = segment.p[1]);
        return 0;
      }
    }

    double length = 0;
    if constexpr (kDashed) {
      length = lengthAlong(segment);
      if (!endPhase) endPhase = follower_.phaseAfter(phase, length);
    }
    const auto end = [&] {
      return kLine ? Station{segment.p.back(), here_.heading}
                   : endStation(segment, negligible_, here_.heading);
    };
    if (outOfSight(segment)) {
      here_ = end();
      if constexpr (kDashed) {
        follower_.skipTo(here_, *endPhase);
      } else {
        pen_.skipTo(here_);
      }
    } else if (halve) {
      const auto [first, second] = segment.halves();
      follow(second, follow(first, phase, std::nullopt), endPhase);
    } else {
      if constexpr (kDashed) follower_.resume(phase, length);
      if constexpr (kLine) {
        follower_.curveTo(here_ = end());
      } else {
        stepAlong(segment, std::max(steps, fewestSteps_), end());
      }
    }
    return endPhase.value_or(0);
  }

  template <typename Segment>
  bool outOfSight(const Segment& segment) const {
    Box hull;
    for (const Point point : segment.p) hull.include(canvasFromOutline_(point));
    return hull.misses(inSight_);
  }

  double lengthAlong(const LineSegment& line) const { return lengthOf(line.p[1] - line.p[0]); }
  template <typename Curve>
  double lengthAlong(const Curve& curve) const {
    const double rough = roughLength(curve, 0, 1);
    return refinedLength(curve, 0, 1, rough, std::max(tolerance_ / 100, rough * 1e-13));
  }

  template <typename Curve>
  void stepAlong(const Curve& curve, int steps, const Station& end) {
    const double step = 1.0 / steps;
    // In a loop without a branch, the roots and divisions overlap. Where the curve stands still, the heading
    // comes out short.
    Stations stations;
    const Curve local = curve;
    for (int i = 0; i < steps; ++i) {
      const double t = (i + 1) * step;
      const Point velocity = local.velocity(t);
      const double square = dot(velocity, velocity);
      const double inverse = 1 / std::sqrt(square + kLeastSquare);
      stations.set(i, {local.at(t), velocity * inverse});
    }
    stations.set(steps - 1, end);

    for (int i = 1; i <= steps; ++i) {
      if constexpr (!kDashed) {
        if (const int reached = i > 1 ? pen_.curveGently(stations, i - 1, steps) : 0; reached >= i) {
          here_ = stations[reached - 1];
          if (reached == steps) return;
          i = reached + 1;
        }
      }
      Station to = stations[i - 1];
      if (dot(to.heading, to.heading) < 1 - 1e-9) to.heading = here_.heading;
      if (dot(here_.heading, to.heading) >= pen_.leastAlignment()) {
        follower_.curveTo(here_ = to);
      } else {
        turnAlong(curve, (i - 1) * step, i * step, to);
      }
    }
  }

  template <typename Curve>
  Station stationAt(const Curve& curve, double t) const {
    return {curve.at(t), directionOf(curve.velocity(t)).value_or(here_.heading)};
  }

  // Halves a step until it turns little enough, or until it is a mere point that still turns: a cusp.
  template <typename Curve>
  void turnAlong(const Curve& curve, double from, double to, const Station& end) {
    if (dot(here_.heading, end.heading) >= pen_.leastAlignment()) {
      follower_.curveTo(end);
    } else if (to - from < 1e-6) {
      follower_.curveTo({end.at, here_.heading});
      follower_.spinTo(end.heading);
    } else {
      const double middle = (from + to) / 2;
      turnAlong(curve, from, middle, stationAt(curve, middle));
      turnAlong(curve, middle, to, end);
    }
    here_ = end;
    checkVertexCount(std::max(++stretches_ / 2, pen_.vertexCount()));
  }

  Pen& pen_;
  Follower& follower_;
  Retracing& retracing_;
  const Affine& canvasFromOutline_;
  double radius_;
  double tolerance_;
  // A path that returns to its start often misses it by a rounding error, whose direction must make no miter.
  double negligible_;
  double longest_;
  int fewestSteps_;  // a wide pen shows the turns of a curve that is too small to need steps
  const Cancellation& cancellation_;
  Box inSight_;

  Station here_;
  bool begun_ = false;
  double phase_ = 0;
  size_t stretches_ = 0;
  uint32_t segments_ = 0;             // a number is left out between subpaths
  Point lastLine_;                    // from its start to its end, if the last segment was a line
  std::optional<uint32_t> lastTwin_;  // the segment that the last one retraced
};

}  // namespace

void traceStroke(const Outline& outline, const Affine& canvasFromOutline, const StrokeStyle& style,
                 const PixelRect& clip, Polylines& loops, const Cancellation& cancellation) {
  loops.clear();
  const double radius = style.width / 2;
  if (radius == 0 || !canvasFromOutline.inverse() || clip.empty()) return;
  // The second term bounds the vertices around a pen that is millions of pixels wide.
  const double tolerance = std::max(kFlatness / canvasFromOutline.largestScale(), radius * 1e-9);

  thread_local Scratch<std::vector<Point>> ownScratch;
  std::vector<Point>& scratch = *ownScratch;
  thread_local Scratch<Retracing> ownRetracing;
  Retracing& retracing = *ownRetracing;
  Pen pen(style, canvasFromOutline, tolerance, loops, scratch);
  const auto lead = [&](auto& follower) {
    Stroker stroker(pen, follower, retracing, canvasFromOutline, radius, tolerance, clip, cancellation);
    walkOutline(outline, std::identity(), stroker);
  };
  if (std::ranges::any_of(style.dashes, [](double length) { return length > 0; })) {
    Dasher dasher(style, pen);
    lead(dasher);
  } else {
    retracing.start(outline, tolerance / 4096);
    lead(pen);
  }
  recycle(scratch);
}

void strokeOutline(const Outline& outline, const Affine& canvasFromOutline, const StrokeStyle& style,
                   bool hardEdges, const Brush& brush, ShapeSink& sink, const Cancellation& cancellation) {
  thread_local Scratch<Polylines> ownLoops;
  Polylines& loops = *ownLoops;
  traceStroke(outline, canvasFromOutline, style, sink.clip(), loops, cancellation);
  if (loops.size() > 0) rasterise(loops, FillRule::NonZero, hardEdges, brush, sink, cancellation);
  loops.clear();
}

}  // namespace karat
