// GlowStroke -> one Shape for each segment, and a ladder of five passes that they share.
#include "kernel/outline/flatten.h"
#include "kernel/scene/camera/billboards.h"
#include "kernel/scene/camera/ground_outlines.h"
#include "kernel/scene/glow_rungs.h"
#include "kernel/scene/ink.h"
#include "kernel/scene/item.h"
#include "kernel/scene/vector/regions.h"

namespace karat {
namespace {

constexpr double kDefaultCoreWidth = 2;
// In the frame's pixels. Its halo is twice as wide as the largest frame.
constexpr double kMostCoreWidth = 2048;
constexpr double kLightDeepening = 0.30;
constexpr double kLightAlphaGain = 2.2;

struct PassOutline {
  double trueHalfWidth;
  double halfWidth;  // after widening to the band
  double aa;

  double rim() const { return halfWidth + aa; }
};

PassOutline outlineOf(int pass, double coreWidth) {
  const bool core = pass == kGlowPassCount - 1;
  // A fading pass is a stroke of half its width, inside a band as wide as that stroke.
  const double half = kRungs[pass].widthMultiplier * coreWidth * (core ? 0.5 : 0.25);
  return {half, std::max(half, kDefaultAa), core ? kDefaultAa : std::max(half, kDefaultAa)};
}

GlowLadder ladderFor(double coreWidth, double pathLength, uint32_t rgba, bool onLight) {
  GlowLadder ladder;
  for (int i = 0; i < kGlowPassCount; ++i) {
    const Rung& rung = kRungs[i];
    const PassOutline outline = outlineOf(i, coreWidth);
    const auto channel = [&](int shift) {
      const double ink = rgba >> shift & 0xff;
      const double deepening = kLightDeepening * (i == kGlowPassCount - 1 ? 2 : 1);
      return static_cast<float>(onLight ? ink * (1 - deepening) : ink + (255 - ink) * rung.white);
    };
    const double alpha = (onLight ? std::min(rung.alpha * kLightAlphaGain, 1.0) : rung.alpha) *
                         (rgba & 0xff) / 255 *
                         roundStrokeThinning(pathLength, outline.trueHalfWidth, outline.halfWidth);
    ladder.passes[i] = {static_cast<float>(outline.rim()),
                        static_cast<float>(0.5 / outline.aa),
                        static_cast<float>(withoutDust(alpha)),
                        channel(24),
                        channel(16),
                        channel(8)};
  }
  return ladder;
}

Point pointOf(const v1::GlowStroke& stroke, size_t index) {
  const double* point = stroke.points().data() + 2 * std::min<size_t>(index, stroke.points_size() / 2 - 1);
  return {point[0], point[1]};
}

double pathLengthOf(const v1::GlowStroke& stroke) {
  double length = 0;
  for (int i = 1; i < stroke.points_size() / 2; ++i)
    length += lengthOf(pointOf(stroke, i) - pointOf(stroke, i - 1));
  return length;
}

struct GlowStyle {
  GlowStyle(const v1::GlowStroke& stroke, const Palette& palette, double scale)
      : onLight(stroke.ground() == v1::GlowStroke::LIGHT) {
    if (stroke.ground() != v1::GlowStroke::DARK && !onLight) {
      fail(ErrorCode::BadInput, "ground: is required; say whether the stroke lies on DARK or LIGHT ground");
    }
    if (stroke.color().empty()) fail(ErrorCode::BadInput, "color: is required");
    rgba = palette.colour("color", stroke.color());
    const double width = stroke.has_width() ? stroke.width() : kDefaultCoreWidth;
    coreWidth = checkedSize("width", width, std::min(kMostCoreWidth / scale, kLargestNumber)) * scale;
  }

  GlowStyle faded(double opacity) && {
    rgba = karat::faded(rgba, opacity);
    return *this;
  }

  bool visible() const { return coreWidth > 0 && (rgba & 0xff) != 0; }
  double rim() const { return outlineOf(0, coreWidth).rim(); }
  GlowLadder ladder(double pathLength) const { return ladderFor(coreWidth, pathLength, rgba, onLight); }

  bool onLight;
  uint32_t rgba;
  double coreWidth;  // on the canvas
};

void readGlowOutline(const v1::GlowStroke& stroke, Outline& outline) {
  if (stroke.has_path()) {
    if (!stroke.points().empty()) fail(ErrorCode::BadInput, "path: give either points or a path, not both");
    return under([] { return "path"; }, [&] { readBareOutline(stroke.path(), outline); });
  }
  checkCoordinates("points", stroke.points().data(), 0, stroke.points_size());
  for (uint32_t i = 0, segments = countShapes(stroke); i < segments; ++i) {
    if (i == 0) outline.moveTo(pointOf(stroke, 0));
    outline.lineTo(pointOf(stroke, i + 1));
  }
}

// A lone point is a segment of no length.
template <typename Visit>
void forEachSegment(const Polylines& polylines, Visit visit) {
  for (size_t line = 0; line < polylines.size(); ++line) {
    const std::span<const Point> points = polylines[line];
    for (size_t i = std::min<size_t>(1, points.size() - 1); i < points.size(); ++i)
      visit(points[std::max<size_t>(i, 1) - 1], points[i]);
  }
}

// A stroke has one width, which in perspective is that at its middle. Coming near the eye is no fault.
double scaleOfGlow(const v1::GlowStroke& stroke, const Sight& sight, Vec3 middle) {
  const double scale = sight.pixelsPerSize(sight.stance().depthNear(middle));
  const double width = stroke.has_width() ? stroke.width() : kDefaultCoreWidth;
  return Billboards::taper(sight.stance()) && width > 0 ? std::min(scale, kMostCoreWidth / 2 / width) : scale;
}

// On the canvas, if all of it lay at the depth of its middle.
template <typename PointAt>
double lengthUnderCamera(size_t points, PointAt pointAt, const Sight& sight, Vec3 middle) {
  double length = 0;
  for (size_t i = 1; i < points; ++i) {
    const Vec3 step = sight.stance().world(pointAt(i)) - sight.stance().world(pointAt(i - 1));
    length += std::sqrt(dotOf(step, step));
  }
  return std::min(length * sight.lens().focal / sight.stance().depthNear(middle), kLargestNumber);
}

}  // namespace

uint32_t countShapes(const v1::GlowStroke& stroke, int dimensions) {
  const uint32_t points = countGroups("points", stroke.points(), dimensions, "point");
  return points > 1 ? points - 1 : points;
}

void lowerItem(const v1::GlowStroke& stroke, const ItemJob& job, GlowLadder* ladders, uint32_t ladder) {
  const GlowStyle style(stroke, job.palette, job.maker.scale());
  // The job that writes the ladder measures the whole path.
  const bool first = job.instances.begin == 0;
  const auto numbers = static_cast<size_t>(stroke.points_size());
  checkCoordinates("points", stroke.points().data(), size_t{2} * job.instances.begin,
                   first ? numbers : std::min(size_t{2} * job.instances.end + 2, numbers));
  if (first) ladders[ladder] = style.ladder(pathLengthOf(stroke) * job.maker.scale());

  const double rim = style.rim();
  for (uint32_t i = job.instances.begin; i < job.instances.end; ++i) {
    job.shapes[i] = style.visible()
                        ? job.maker.glowSegment(pointOf(stroke, i), pointOf(stroke, i + 1), rim, ladder)
                        : Shape{};
  }
}

void lowerItem(const v1::GlowStroke& stroke, const BillboardJob& job, GlowLadder* ladders, uint32_t ladder) {
  const size_t each = job.maker.dimensions();
  const size_t points = stroke.points_size() / each;
  const auto pointAt = [&](size_t index) {
    return job.maker.pointAt(stroke.points().data(), std::min(index, points - 1));
  };
  const bool first = job.instances.begin == 0;
  checkCoordinates("points", stroke.points().data(), each * job.instances.begin,
                   each * (first ? points : std::min<size_t>(job.instances.end + 1, points)));
  Vec3 middle;
  if (points > 0) {
    checkCoordinates("points", stroke.points().data(), (points - 1) / 2 * each, (points / 2 + 1) * each);
    middle = (pointAt((points - 1) / 2) + pointAt(points / 2)) * 0.5;
  }
  const Sight& sight = job.maker.sight();
  const GlowStyle style =
      GlowStyle(stroke, job.palette, scaleOfGlow(stroke, sight, middle)).faded(sight.stance().opacity);
  if (first) ladders[ladder] = style.ladder(lengthUnderCamera(points, pointAt, sight, middle));

  const double rim = style.rim();
  for (uint32_t i = job.instances.begin; i < job.instances.end; ++i)
    job.shapes[i] =
        style.visible() ? job.maker.glowSegment(pointAt(i), pointAt(i + 1), middle, rim, ladder) : Shape{};
}

void lowerOnGround(const v1::GlowStroke& stroke, const Place& place, Billboards& maker, const VectorJob& job,
                   GlowLadder* ladders, uint32_t ladder) {
  Outline outline;
  readGlowOutline(stroke, outline);
  Polylines polylines;
  flattenOnGround(outline, place, polylines, job.cancellation);
  const Sight& sight = maker.sight();
  const auto pointAt = [&](size_t index) { return sight.stance().onGround(polylines.points[index]); };
  const Box box = outline.empty() ? Box{{}, {}} : outline.bounds({});
  const Vec3 middle = sight.stance().onGround((box.low + box.high) * 0.5);
  const GlowStyle style =
      GlowStyle(stroke, job.palette, scaleOfGlow(stroke, sight, middle)).faded(sight.stance().opacity);
  ladders[ladder] = style.ladder(lengthUnderCamera(polylines.points.size(), pointAt, sight, middle));
  if (!style.visible()) return;

  forEachSegment(polylines, [&](Point from, Point to) {
    const Shape segment = maker.glowSegment(sight.stance().onGround(from), sight.stance().onGround(to),
                                            middle, style.rim(), ladder);
    if (!boundsOf(segment).empty()) job.sink.add(segment);
  });
  job.sink.addWork(maker.work());
}

void lowerFlattened(const v1::GlowStroke& stroke, const VectorJob& job, GlowLadder* ladders,
                    uint32_t ladder) {
  const GlowStyle style(stroke, job.palette, std::sqrt(std::abs(job.canvasFromItem.determinant())));
  Outline outline;
  readGlowOutline(stroke, outline);
  const double rim = style.rim();
  Polylines polylines;
  flattenOutline(outline, job.canvasFromItem, boxOf(job.sink.canvas()).grown({rim, rim}), polylines,
                 job.cancellation);

  ShapeMaker maker(job.sink.canvas(), {}, job.sink.clip());
  double length = 0;
  if (style.visible()) {
    forEachSegment(polylines, [&](Point from, Point to) {
      length += lengthOf(to - from);
      const Shape segment = maker.glowSegment(from, to, rim, ladder);
      if (!boundsOf(segment).empty()) job.sink.add(segment);
    });
  }
  ladders[ladder] = style.ladder(length);
  job.sink.addWork(maker.work());
}

}  // namespace karat
