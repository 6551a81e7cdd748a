#include "kernel/draw/depth_maker.h"

namespace karat {
namespace {

// A sample costs about half of what a pixel of a plain shape does.
constexpr uint64_t kWorkOfADeepPixel = 2;
// In pixels. Past it, float32 would misplace a rod's edge.
constexpr double kWidestRod = 100'000;
// How far the ground may lift what stands on it, in its radii: enough down to an elevation of 7 degrees.
constexpr double kMostLift = 8;
// In pixels. Enough for rounding, so that what lies on the ground shows over a mesh that does too.
constexpr double kGroundClearance = 0.25;

// Edge i lies across from corner i. Swapping two corners negates their edge exactly.
std::array<Vec3, 3> edgesOf(const Triangle& corners) {
  const auto row = [&](int i) { return Vec3{corners[i].x, corners[i].y, corners[i].w}; };
  return {crossOf(row(1), row(2)), crossOf(row(2), row(0)), crossOf(row(0), row(1))};
}

bool isUsableWinding(double winding) { return std::abs(winding) > 1e-280 && std::abs(winding) < 1e280; }

Vec3 planeThrough(const Triangle& corners, const std::array<Vec3, 3>& edges, double winding) {
  return (edges[0] * corners[0].z + edges[1] * corners[1].z + edges[2] * corners[2].z) * (1 / winding);
}

// Gives a shape the strip along a triangle's longest side, by which binning skips most of a sliver's bounds.
void encloseInStrip(const std::array<Point, 3>& points, Shape& shape) {
  int first = 0;
  double longest = 0;
  for (int i = 0; i < 3; ++i) {
    const Point side = points[(i + 1) % 3] - points[i];
    if (dot(side, side) > longest) first = i;
    longest = std::max(longest, dot(side, side));
  }
  const Point start = points[first];
  const Point side = points[(first + 1) % 3] - start;
  const Point axis = side * (1 / std::sqrt(longest));
  const double height = cross(axis, points[(first + 2) % 3] - start);
  const Point middle = start + side * 0.5 + Point{-axis.y, axis.x} * (0.5 * height);
  shape.x = static_cast<float>(middle.x);
  shape.y = static_cast<float>(middle.y);
  shape.axisX = static_cast<float>(withoutDust(axis.x));
  shape.axisY = static_cast<float>(withoutDust(axis.y));
  shape.girth = static_cast<float>(0.5 * std::abs(height) + 2 * kSampleReach);
}

}  // namespace

std::optional<Vec3> nearnessOfPlane(const Triangle& corners) {
  const double winding = windingOf(corners);
  if (!isUsableWinding(winding)) return std::nullopt;
  return planeThrough(corners, edgesOf(corners), winding);
}

DepthMaker::DepthMaker(const PixelRect& canvas, const PixelRect& clip, const DepthView& view,
                       SideWriter& side)
    : clip_(clip), view_(view), side_(side) {
  if (view.ground) {
    const Vec3 plane = *view.ground * (1 + kGroundClearance * view.stepShare);
    const double rounding =
        0x1p-21 * (std::abs(plane.x) * canvas.right + std::abs(plane.y) * canvas.bottom + std::abs(plane.z));
    ground_ = {depthTerm(plane.x), depthTerm(plane.y),
               depthTerm(plane.z + kGroundClearance * view.step + rounding)};
  }
  if (view.haze) {
    haze_ = side.write<HazeRecord>({&*view.haze, 1});
    nearnessWhereHazeBegins_ =
        view.haze->offset > 0 ? double{view.haze->scale} / view.haze->offset : HUGE_VAL;
  }
}

// Those whose centres lie in a box.
PixelRect DepthMaker::pixelsWithin(Point low, Point high) const {
  const auto past = [](double edge) {
    return static_cast<int32_t>(std::min(std::max(0.0, edge + 0.5), 65'535.0));
  };
  return intersect(clip_, {past(low.x), past(low.y), past(high.x), past(high.y)});
}

Shape DepthMaker::finish(Shape shape, DepthRecord record, const CornerColours* corners) {
  record.haze = haze_;
  const SideSpace space = side_.take(sizeof record + (corners ? sizeof *corners : 0));
  std::memcpy(space.bytes, &record, sizeof record);
  if (corners) std::memcpy(space.bytes + sizeof record, corners, sizeof *corners);
  shape.reach = addressAsFloat(space.address);
  return shape;
}

Shape DepthMaker::triangle(const Triangle& corners, const std::array<uint32_t, 3>& rgba, double drop) {
  if (((rgba[0] | rgba[1] | rgba[2]) & 0xff) == 0) return {};
  Point low{HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL};
  const auto include = [&](const Projected& corner) {
    const Point point = Point{corner.x, corner.y} * (1 / corner.w);
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    return point;
  };
  std::array<Point, 3> points;
  const bool whole = corners[0].inFront() && corners[1].inFront() && corners[2].inFront();
  if (whole) {
    points = {include(corners[0]), include(corners[1]), include(corners[2])};
  } else {
    cutPolygon(corners, kBeyondNearPlane, include);
  }
  const Point margin{kSampleReach + kCullingSlack, kSampleReach + kCullingSlack};
  const PixelRect bounds = pixelsWithin(low - margin, high + margin);
  if (bounds.empty()) return {};
  const double winding = windingOf(corners);
  if (!isUsableWinding(winding)) return {};

  const bool opaque = (rgba[0] & rgba[1] & rgba[2] & 0xff) == 0xff;
  Shape shape{.x = 0.5f * static_cast<float>(bounds.left + bounds.right),
              .y = 0.5f * static_cast<float>(bounds.top + bounds.bottom),
              .girth = 1,
              .alpha = static_cast<float>(rgba[0] & 0xff) / 255,
              .style = (rgba[0] & 0xffffff00) | kInDepth | (opaque ? kOpaqueTriangle : 0)};
  setBounds(shape, bounds);
  if (whole && bounds.width() + bounds.height() > 24 &&
      std::max({-low.x, -low.y, high.x, high.y}) < kWidestRod)
    encloseInStrip(points, shape);
  work_ += kWorkOfADeepPixel * static_cast<uint64_t>(bounds.width() + 3) * (bounds.height() + 3);

  const std::array<Vec3, 3> edges = edgesOf(corners);
  const Vec3 plane = planeThrough(corners, edges, winding);
  const double furthest = std::max({corners[0].w, corners[1].w, corners[2].w});
  const bool blends = rgba[0] != rgba[1] || rgba[0] != rgba[2];
  DepthRecord record{
      .kind = kDeepTriangle | (opaque ? kWritesDepth : 0) | (blends ? kHasCornerColours : 0) |
              (view_.haze && corners[0].z < nearnessWhereHazeBegins_ * furthest ? kInHaze : 0),
      .plane = {depthTerm(plane.x), depthTerm(plane.y), depthTerm(dotOf(plane, {shape.x, shape.y, 1}))}};
  std::array<double, 3> sizes;
  for (size_t i = 0; i < 3; ++i) {
    const Vec3& edge = edges[i];
    sizes[i] = std::max({std::abs(edge.x) + std::abs(edge.y), 0x1p-30 * std::abs(edge.z), 1e-300});
    const Vec3 unit = edge * std::copysign(1 / sizes[i], winding);
    record.values[3 * i] = depthTerm(unit.x);
    record.values[3 * i + 1] = depthTerm(unit.y);
    record.values[3 * i + 2] = depthTerm(unit.z);
  }
  if (!opaque) {
    record.middleNearness = depthTerm((corners[0].z + corners[1].z + corners[2].z) /
                                      std::max(corners[0].w + corners[1].w + corners[2].w, kNearPlane));
    record.drop = depthTerm(drop);
  }
  if (!blends) return finish(shape, record);

  CornerColours colours{.rgba = {rgba[0], rgba[1], rgba[2]}};
  const double scale = 1 / std::max({sizes[0], sizes[1], sizes[2]});
  for (size_t i = 0; i < 3; ++i) colours.weights[i] = std::max(depthTerm(sizes[i] * scale), 1e-12f);
  return finish(shape, record, &colours);
}

// It counts as round, so that it shows in front of the lines that end at its centre.
DepthRecord DepthMaker::facingEye(uint kind, double nearness, double radius, double drop) const {
  const double lift = drop <= view_.groundDrop ? kMostLift * (radius + 1) : 0;
  const float own = depthTerm(nearer(nearness, radius));
  return {.kind = kind | (view_.haze ? kInHaze : 0) | (view_.tested ? 0 : kUntested),
          .plane = {ground_[0], ground_[1], ground_[2]},
          .values = {own, depthTerm(std::min(1 + lift * view_.stepShare, 1e6)), depthTerm(lift * view_.step)},
          .middleNearness = own,
          .drop = depthTerm(drop)};
}

Shape DepthMaker::marker(const Shape& plain, double nearness, double radius, double drop) {
  const PixelRect bounds = boundsOf(plain);
  if (bounds.empty()) return {};
  work_ += kWorkOfADeepPixel * static_cast<uint64_t>(bounds.width() + 3) * (bounds.height() + 3);
  DepthRecord record =
      facingEye(kDeepMarker | (view_.writesDepth ? kWritesDepth : 0) | (plain.style & kKindMask) << 8,
                nearness, radius, drop);
  std::ranges::copy(std::array{plain.axisX, plain.axisY, plain.reach, plain.girth}, record.values + 3);
  Shape shape = plain;
  shape.axisX = shape.axisY = 0;
  shape.girth = 1;
  shape.style = (plain.style & 0xffffff00) | kInDepth;
  return finish(shape, record);
}

// Leaves the part that lies beyond the near plane, and within reach of the clip.
bool DepthMaker::cutToSight(Projected& from, Projected& to, RodWidth reach) const {
  const double margin = reach.pixels + 1;
  return cutSegment(from, to, kBeyondNearPlane) &&
         cutSegment(from, to, {1, 0, margin - clip_.left, reach.atUnitDepth}) &&
         cutSegment(from, to, {-1, 0, margin + clip_.right, reach.atUnitDepth}) &&
         cutSegment(from, to, {0, 1, margin - clip_.top, reach.atUnitDepth}) &&
         cutSegment(from, to, {0, -1, margin + clip_.bottom, reach.atUnitDepth});
}

// Its space has the band's width as its unit, or a pixel for a glow.
Shape DepthMaker::anyRod(uint kind, Projected from, Projected to, RodWidth width, double aa, double drop,
                         DepthRecord& record) {
  if (!cutToSight(from, to, {std::min(width.pixels, kWidestRod) + 2 * aa, width.atUnitDepth})) return {};
  if (width.atUnitDepth > 0 && !cutToSight(from, to, {kWidestRod, 0})) return {};
  const std::array ends{from.point(), to.point()};
  const auto halfAt = [&](double w) { return std::min(width.pixels + width.atUnitDepth / w, kWidestRod); };
  const std::array halves{halfAt(from.w), halfAt(to.w)};
  const double length = lengthOf(ends[1] - ends[0]);
  // The second test fails where ends that were vastly far off have lost all precision.
  if ((length == 0 && (kind & kButtEnds) != 0) || !(length + lengthOf(ends[0]) < 10 * kWidestRod)) return {};

  const double rim = std::max({halves[0], halves[1], aa}) + aa;
  const Point reach = Point{1, 1} * (rim * kCullingGrowth + 2 * kCullingSlack);
  const PixelRect bounds =
      pixelsWithin(Point{std::min(ends[0].x, ends[1].x), std::min(ends[0].y, ends[1].y)} - reach,
                   Point{std::max(ends[0].x, ends[1].x), std::max(ends[0].y, ends[1].y)} + reach);
  if (bounds.empty()) return {};
  work_ += kWorkOfADeepPixel * static_cast<uint64_t>(std::min((length + 2 * rim + 3) * (2 * rim + 3),
                                                              1.0 * bounds.width() * bounds.height()));

  const double sharpness = aa > 0 ? 0.5 / aa : 1;
  const Point middle = (ends[0] + ends[1]) * 0.5;
  const Point axis = length > 1e-9 ? (ends[1] - ends[0]) * (1 / length) : Point{1, 0};
  Shape shape{.x = depthTerm(middle.x),
              .y = depthTerm(middle.y),
              .axisX = static_cast<float>(withoutDust(axis.x) * sharpness),
              .axisY = static_cast<float>(withoutDust(axis.y) * sharpness),
              .girth = static_cast<float>((rim + kCullingSlack) * sharpness),
              .style = kInDepth};
  setBounds(shape, bounds);

  // A glow is light, and has no body that could stand out from a surface.
  const double body = (kind & kDeepKindMask) == kDeepGlow ? 0.1 : 1;
  const double first = nearer(from.nearness(), body * halves[0] + kGroundClearance);
  const double last = nearer(to.nearness(), body * halves[1] + kGroundClearance);
  record = facingEye(kind, 0, std::max(halves[0], halves[1]), drop);
  record.values[0] = record.middleNearness = depthTerm(0.5 * (first + last));
  const double halfLength = 0.5 * length * sharpness;
  std::ranges::transform(
      std::array{0.5 * (last - first), halfLength, 1 / std::max(halfLength, 1e-6),
                 0.5 * (halves[0] + halves[1]) * sharpness, 0.5 * (halves[1] - halves[0]) * sharpness},
      record.values + 3, depthTerm);
  return shape;
}

Shape DepthMaker::rod(Projected from, Projected to, RodWidth width, bool butt, const Band& band,
                      uint32_t rgba, double drop) {
  constexpr double kHardestEdge = 0x1p-11;
  if ((rgba & 0xff) == 0 || width.pixels + width.atUnitDepth == 0) return {};
  DepthRecord record;
  Shape shape = anyRod(kDeepRod | (butt ? kButtEnds : 0) | (view_.writesDepth ? kWritesDepth : 0), from, to,
                       width, std::max(band.aa, kHardestEdge), drop, record);
  if (boundsOf(shape).empty()) return {};
  shape.alpha = static_cast<float>(rgba & 0xff) / 255;
  shape.style |= rgba & 0xffffff00;
  return finish(shape, record);
}

Shape DepthMaker::glowSegment(Projected from, Projected to, double rim, uint32_t ladder, double nearness,
                              double drop) {
  DepthRecord record;
  const Shape shape = anyRod(kDeepGlow | ladder << 8, from, to, {rim, 0}, 0, drop, record);
  if (boundsOf(shape).empty()) return {};
  record.middleNearness = depthTerm(nearness);
  return finish(shape, record);
}

Shape DepthMaker::groundLayer(double opacity) {
  return finish({.alpha = depthTerm(opacity), .style = kLayerInDepth},
                {.kind = kDeepLayer | (view_.haze ? kInHaze : 0),
                 .plane = {ground_[0], ground_[1], ground_[2]},
                 .values = {-1e18f, 0, 1e18f}});
}

Shape DepthMaker::uprightLayer(double nearness, double drop, double opacity) {
  // In pixels. What stands up so is about as large as a word.
  constexpr double kUsualRadius = 16;
  return finish({.alpha = depthTerm(opacity), .style = kLayerInDepth},
                facingEye(kDeepLayer, std::min(nearness, 1e18), kUsualRadius, drop));
}

Shape DepthMaker::endOfRun() {
  Shape shape{.girth = 1, .style = kInDepth};
  setBounds(shape, clip_.empty() ? PixelRect{} : clip_);
  return finish(shape, {.kind = kDeepEnd});
}

}  // namespace karat
