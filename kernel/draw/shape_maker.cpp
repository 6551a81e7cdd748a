#include "kernel/draw/shape_maker.h"

namespace karat {
namespace {

constexpr double kRootHalf = 0.7071067811865476;
constexpr double kRoot5 = 2.23606797749979;

// Between the frame's axes and those of a shape that points in `direction`.
Point localFromFrame(Point vector, Point direction) {
  return {vector.x * direction.x + vector.y * direction.y, vector.y * direction.x - vector.x * direction.y};
}
Point frameFromLocal(Point vector, Point direction) {
  return localFromFrame(vector, {direction.x, -direction.y});
}

// Accurate even when the two products all but cancel. std::fma is exactly rounded, so this is portable.
double exactCross(Point a, Point b) {
  const double second = a.y * b.x;
  return std::fma(a.x, b.y, -second) - std::fma(a.y, b.x, -second);
}

// A curve this gentle is straight across any frame.
double curvatureOf(double radius, const Band& band) {
  return radius < 1e15 ? 1 / (radius * band.sharpness) : 0;
}

}  // namespace

ShapeMaker::ShapeMaker(const PixelRect& frame, const Affine& frameFromItem, const PixelRect& clip,
                       uint32_t samples)
    : frameFromItem_(frameFromItem),
      scale_(lengthOf(frameFromItem.xAxis)),
      turn_{{frameFromItem.xAxis.x / scale_, frameFromItem.xAxis.y / scale_},
            {frameFromItem.yAxis.x / scale_, frameFromItem.yAxis.y / scale_}},
      upright_{turn_.yAxis.y, -turn_.yAxis.x},
      frame_(frame),
      clip_(clip),
      cuts_(clip != frame),
      frameCentre_{0.5 * frame.right, 0.5 * frame.bottom},
      frameRadius_(lengthOf(frameCentre_) + kMostAa + 1),
      samples_(samples) {}

Shape ShapeMaker::ring(Point centre, double radius, double inner, const Band& given, uint32_t rgba) {
  const Band band = lineBand(given, radius - inner);
  if (inner == 0) return circle(centre, radius, given, rgba);
  const double middle = 0.5 * (radius + inner) * scale_;
  const double half = 0.5 * (radius - inner) * scale_;
  if (half == 0) return {};
  const double widened = std::max(half, band.aa);
  const Point at = placed(centre);
  if (widened >= middle) {
    // Widening has closed the hole.
    const double outer = middle + widened;
    return box(kDisc, {at, {1, 0}, outer, outer, outer}, {band, rgba, 4 * middle * half / (outer * outer)});
  }

  const Paint paint{band, rgba, half / widened};
  const double distance = lengthOf(frameCentre_ - at);
  if (std::abs(distance - middle) > widened + frameRadius_) return {};
  if (middle + widened > kVast) {
    // Only the stretch of radii that meets the frame matters.
    const double outer = std::min(radius * scale_ + (widened - half), distance + frameRadius_);
    const double hole = std::max(inner * scale_ - (widened - half), distance - frameRadius_);
    return anyRing(at, 0.5 * (outer + hole), 0.5 * (outer - hole), paint);
  }
  return anyRing(at, middle, widened, paint);
}

Shape ShapeMaker::anyRing(Point centre, double middle, double halfThickness, const Paint& paint) {
  const Band& band = paint.band;
  const double girth = (halfThickness + band.aa) * band.sharpness;
  if (middle <= kVast) {
    const double outer = middle + halfThickness + band.aa;
    return bound(place(kRing, centre, {1, 0}, middle * band.sharpness, girth, paint), {outer, outer},
                 2 * kPi * middle * (2 * (halfThickness + band.aa) + kPadding) + kPadding * kPadding);
  }
  const double distance = lengthOf(frameCentre_ - centre);
  const Point outward = (frameCentre_ - centre) * (1 / distance);
  // Beyond 1e19 or so, rounding can leave no thickness at all, or put the ring anywhere.
  if (halfThickness <= 0 || std::abs(middle - distance) > kVast) return {};
  return boundByFrame(place(kVastRing, frameCentre_ + outward * (middle - distance), outward,
                            curvatureOf(middle, band), girth, paint));
}

Shape ShapeMaker::square(Point centre, double radius, double corner, const Band& given, uint32_t rgba) {
  const Band band = markerBand(given, radius);
  if (radius == 0) return {};
  const double half = std::max(radius * scale_, band.aa);
  const double rounding =
      corner < radius ? (half == band.aa ? half * (corner / radius) : corner * scale_) : half;
  return box(rounding > 0 ? kRoundedSquare : kBox, {placed(centre), upright_, half, half, rounding},
             {band, rgba, markerThinning(radius * scale_, band)});
}

Shape ShapeMaker::diamond(Point centre, double radius, const Band& given, uint32_t rgba) {
  const Band band = markerBand(given, radius);
  const double half = std::max(radius * scale_, band.aa) * kRootHalf;
  return box(kBox, {placed(centre), frameFromLocal({kRootHalf, kRootHalf}, upright_), half, half, 0},
             {band, rgba, markerThinning(radius * scale_, band)});
}

Shape ShapeMaker::triangle(Point centre, double radius, const Band& given, uint32_t rgba) {
  const Band band = markerBand(given, radius);
  const Paint paint{band, rgba, markerThinning(radius * scale_, band)};
  Point at = placed(centre);
  double half = std::max(radius * scale_, band.aa);
  if (std::max({half, std::abs(at.x), std::abs(at.y)}) > kVast) {
    // Moving an edge that the frame lies well inside leaves a similar triangle, and the same picture.
    const Point offset = localFromFrame(frameCentre_ - at, upright_);
    const double left = std::min((half + offset.y + 2 * offset.x) / kRoot5, frameRadius_);
    const double right = std::min((half + offset.y - 2 * offset.x) / kRoot5, frameRadius_);
    const double base = std::min(half - offset.y, frameRadius_);
    half = kRoot5 / 4 * (left + right) + base / 2;
    if (half <= 0 || std::min({left, right, base}) < -frameRadius_) return {};
    at = frameCentre_ - frameFromLocal({kRoot5 / 4 * (left - right), half - base}, upright_);
  }
  const double extent = half * (std::abs(upright_.x) + std::abs(upright_.y)) + band.aa;
  return bound(place(kTriangle, at, upright_, half * band.sharpness, 0, paint), {extent, extent},
               kVast * kVast);
}

Shape ShapeMaker::glowSegment(Point from, Point to, double rim, uint32_t ladder) {
  const Segment line = segment(from, to);
  if (std::max(std::abs(line.centre.x), std::abs(line.centre.y)) > kVast) return {};
  static const Band pixelUnits(0.5);
  return bound(place(kGlowSegment, line.centre, line.direction, line.halfLength, rim,
                     {pixelUnits, ladder << 8 | 0xff}),
               {std::abs(line.direction.x) * line.halfLength + rim,
                std::abs(line.direction.y) * line.halfLength + rim},
               (2 * (line.halfLength + rim) + kPadding) * (2 * rim + kPadding));
}

void ShapeMaker::cutToFrame(Segment& segment, Point from, Point to, double length) const {
  // Everything is measured from the frame's centre, in the line's own axes.
  const Point frameAt = localFromFrame(frameCentre_ - frameFromItem_.origin, segment.direction);
  const double sideways = exactCross(to, from) / length * scale_ * turn_.determinant() - frameAt.y;
  const double start = localFromFrame(frameFromItem_.vector(from), segment.direction).x - frameAt.x;
  const double end = localFromFrame(frameFromItem_.vector(to), segment.direction).x - frameAt.x;
  // An end beyond the frame comes only as near as leaves its cap unseen.
  const double first = std::max(start, std::min(end - frameRadius_, -frameRadius_));
  const double last = std::min(end, std::max(start + frameRadius_, frameRadius_));
  segment.centre = frameCentre_ + frameFromLocal({0.5 * (first + last), sideways}, segment.direction);
  segment.halfLength = std::clamp(0.5 * (last - first), 0.0, 2 * frameRadius_);
}

Shape ShapeMaker::vastBox(uint kind, RoundedBox box, const Paint& paint) {
  const Point frameAt = localFromFrame(frameCentre_ - box.centre, box.direction);
  const Point beyond{std::abs(frameAt.x) - box.halfLength, std::abs(frameAt.y) - box.halfHeight};
  const Point fromCorner = beyond + Point{box.corner, box.corner};
  const double distance = std::min(fromCorner.x, fromCorner.y) > 0 ? lengthOf(fromCorner) - box.corner
                                                                   : std::max(beyond.x, beyond.y);
  if (distance > frameRadius_) return {};
  if (distance < -frameRadius_) return wholeFrame(paint);
  if (box.corner > kVast) return vastEdge(box, frameAt, paint);

  // Along each axis the nearer side stays where it is, and the further one comes as near as goes unseen.
  const auto shrink = [&](double& half, double at, double beyondSide) {
    half = std::min(half, frameRadius_ + box.corner);
    return std::copysign(std::max(half + beyondSide, 0.0), at);
  };
  const Point newFrameAt{shrink(box.halfLength, frameAt.x, beyond.x),
                         shrink(box.halfHeight, frameAt.y, beyond.y)};
  box.centre = frameCentre_ - frameFromLocal(newFrameAt, box.direction);
  return modestBox(kind, box, paint);
}

// The frame meets one corner's arc, or one straight side with the arcs at its ends.
Shape ShapeMaker::vastEdge(const RoundedBox& box, Point frameAt, const Paint& paint) {
  const Point straight{box.halfLength - box.corner, box.halfHeight - box.corner};
  const Point fromCorner{std::abs(frameAt.x) - straight.x, std::abs(frameAt.y) - straight.y};
  const double rim = box.corner + paint.band.aa;

  // These are in the box's axes, mirrored so that the frame lies on their positive sides.
  Point outward;
  Point toOrigin;
  double halfStraight = 0;
  if (std::min(fromCorner.x, fromCorner.y) > frameRadius_) {
    const double distance = lengthOf(fromCorner);
    outward = fromCorner * (1 / distance);
    toOrigin = outward * (rim - distance);
  } else {
    const bool onLongSide = fromCorner.y > fromCorner.x;
    const double past = onLongSide ? fromCorner.x : fromCorner.y;
    const double first = std::max(-past - 2 * (onLongSide ? straight.x : straight.y), -frameRadius_);
    const double last = std::min(-past, frameRadius_);
    const double toRim = rim - std::max(fromCorner.x, fromCorner.y);
    halfStraight = 0.5 * (last - first);
    outward = onLongSide ? Point{0, 1} : Point{1, 0};
    toOrigin = onLongSide ? Point{0.5 * (first + last), toRim} : Point{toRim, 0.5 * (first + last)};
  }
  // Beyond 1e19 or so, rounding can put the edge anywhere.
  if (lengthOf(toOrigin) > kVast) return {};

  const auto unmirror = [&](Point vector) {
    return frameFromLocal({frameAt.x < 0 ? -vector.x : vector.x, frameAt.y < 0 ? -vector.y : vector.y},
                          box.direction);
  };
  return boundByFrame(place(kVastEdge, frameCentre_ + unmirror(toOrigin), unmirror(outward),
                            curvatureOf(rim, paint.band), halfStraight * paint.band.sharpness, paint));
}

Shape ShapeMaker::wholeFrame(const Paint& paint) {
  return modestBox(kBox, {frameCentre_, {1, 0}, frameRadius_, frameRadius_, 0}, paint);
}

Shape ShapeMaker::boundByFrame(const Shape& shape) {
  return bound(shape, {2 * kVast, 2 * kVast}, kVast * kVast);
}

}  // namespace karat
