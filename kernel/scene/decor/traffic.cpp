#include "kernel/scene/decor/traffic.h"

#include "kernel/outline/path_data.h"
#include "kernel/scene/decor/decorations.h"
#include "kernel/scene/motion/timeline.h"

namespace karat {
namespace {

constexpr double kSparkGlow = 5;  // in radii
constexpr int kTailPieces = 5;

// Evenly spaced along a route, in the item's units.
struct Marks {
  double first;  // the distance of one of them
  double spacing;
  double lead;  // how far before the route's start they already count
  double instancesEach;
};

template <typename Visit>
void forEachMark(const Route& route, const std::optional<Box>& sight, const Marks& marks, Expansion& out,
                 Visit visit) {
  if (!(marks.spacing > 0)) return;
  route.forEachStretch(sight, [&](double from, double to) {
    const double begin = std::ceil(((from == 0 ? -marks.lead : from) - marks.first) / marks.spacing);
    const double count = std::ceil((to - marks.first) / marks.spacing) - begin;
    if (count <= 0 || !affordAbout(out, count * marks.instancesEach)) return;
    for (int i = 0; i < count; ++i) visit(marks.first + (begin + i) * marks.spacing);
  });
}

// Nothing if the route is in `points`.
template <typename Traffic>
std::optional<Outline> pathDataOf(const Traffic& traffic, const Spots& spots) {
  if (traffic.d().empty()) return std::nullopt;
  if (spots.size() != 0) fail(ErrorCode::BadInput, "d: give either points or d, not both");
  Outline outline;
  under([] { return "d"; }, [&] { parsePathData(traffic.d(), kLargestNumber, outline); });
  return outline;
}

}  // namespace

Dashing::Dashing(const v1::MarchingDashes& dashes, Expansion& out)
    : out_(out),
      dash_(dashes.has_dash() ? checkedPositive("dash", dashes.dash()) : 8),
      gap_(sizeOr("gap", dashes.has_gap(), dashes.gap(), 6)) {
  if (!dashes.color().empty()) rgba_ = out.palette.colour("color", dashes.color());
  if (dashes.has_width()) width_ = checkedSize("width", dashes.width());
  const double speed = dashes.has_speed() ? checkedCoordinate("speed", dashes.speed()) : 28;
  marched_ = out.effects ? fractionOf(out.time * speed / (dash_ + gap_)) * (dash_ + gap_) : 0;
}

void Dashing::add(const Route& route, double width, uint32_t rgba, const Gauge& gauge,
                  LineWriter& lines) const {
  std::vector<Spot> spots;
  width = width_.value_or(width);
  const double units = gauge.unitsPerSize();
  const double length = dash_ * units;
  forEachMark(route, gauge.sight(dash_ + width), {marched_ * units, (dash_ + gap_) * units, length, 1}, out_,
              [&](double start) {
                route.cut(start, start + length, spots);
                lines.addRun(spots, width, rgba_.value_or(rgba), gauge);
              });
}

Sparks::Sparks(const v1::Flow& flow, v1::Ground::Kind usualGround, double usualRadius, Expansion& out)
    : out_(out),
      glare_(flow.ground() == v1::Ground::DETECT ? usualGround : flow.ground(), out),
      radius_(sizeOr("radius", flow.has_radius(), flow.radius(), usualRadius)),
      spacing_(flow.has_spacing() ? checkedPositive("spacing", flow.spacing()) : 60),
      tail_(sizeOr("tail", flow.has_tail(), flow.tail(), 8 * radius_)),
      seed_(flow.seed()) {
  if (!flow.color().empty()) rgba_ = out.palette.colour("color", flow.color());
  const double speed = flow.has_speed() ? checkedCoordinate("speed", flow.speed()) : 60;
  phase_ = fractionOf(out.time * speed / spacing_);
  if (speed < 0) tail_ = -tail_;
}

double Sparks::reach() const { return std::abs(tail_) + kSparkGlow * radius_; }

void Sparks::add(const Route& route, uint32_t routeNumber, uint32_t rgba, const Gauge& gauge,
                 SparkWriter& writer) const {
  rgba = rgba_.value_or(rgba);
  const double units = gauge.unitsPerSize();
  const double tail = tail_ * units;
  const double fadeLength = std::min(route.length() / 4, 8 * radius_ * units);
  const double phase = phase_ + Chance(seed_, routeNumber).between(0, 1);
  const Marks marks{phase * spacing_ * units, spacing_ * units, 0, 2.0 + (tail == 0 ? 0 : kTailPieces)};
  forEachMark(route, gauge.sight(reach()), marks, out_, [&](double distance) {
    // It fades in and out, so that it does not pop up at the route's ends.
    const double toEnd = std::max(std::min(distance, route.length() - distance), 0.0);
    const uint32_t ink = faded(rgba, toEnd < fadeLength ? toEnd / fadeLength : 1);
    const Spot head = route.at(distance);
    Spot from = head;
    for (int piece = 0; piece < kTailPieces && tail != 0; ++piece) {
      const double left = 1 - (piece + 0.5) / kTailPieces;
      const Spot to = route.at(distance - tail * (piece + 1) / kTailPieces);
      writer.tails.add(std::exchange(from, to), to, radius_ * (0.5 + 1.3 * left), glare_.halo(ink, left));
    }
    writer.heads.addGlow(head, kSparkGlow * radius_, glare_.halo(ink, 0.5), gauge);
    writer.heads.add(head, radius_, glare_.core(ink));
  });
}

void Sparks::addAll(const std::vector<Route>& routes, uint32_t rgba, const Gauge& gauge) const {
  if (!out_.effects) return;
  SparkWriter writer(out_, gauge.inSpace());
  for (uint32_t i = 0; i < routes.size(); ++i) add(routes[i], i, rgba, gauge, writer);
}

void expand(const v1::MarchingDashes& dashes, Expansion& out) {
  constexpr double kUsualWidth = 2;
  const uint32_t rgba = requiredInk(dashes.color(), out.palette);
  const Dashing dashing(dashes, out);
  const Spots spots = Spots::either("points", dashes.points(), dashes.points3d());
  const bool pathData = pathDataOf(dashes, spots).has_value();
  if (spots.inSpace()) {
    LineWriter lines(out.add(), true, v1::Lines::BUTT);
    return dashing.add(routesThrough(spots)[0], kUsualWidth, rgba, Gauge(out, true), lines);
  }
  // A flat route is one stroke, which has true joins and blends once.
  v1::Path& path = *out.add().mutable_path();
  if (pathData) {
    path.set_d(dashes.d());
  } else {
    *path.mutable_polyline()->mutable_points() = dashes.points();
  }
  v1::Stroke& stroke = *path.mutable_stroke();
  stroke.mutable_paint()->set_rgba(rgba);
  stroke.set_width(dashes.has_width() ? dashes.width() : kUsualWidth);
  stroke.set_join(v1::Stroke::Join::ROUND);
  stroke.add_dashes(dashing.dash());
  stroke.add_dashes(dashing.gap());
  stroke.set_dash_offset(-dashing.marched());
}

void expand(const v1::Flow& flow, Expansion& out) {
  const uint32_t rgba = requiredInk(flow.color(), out.palette);
  const Sparks sparks(flow, v1::Ground::DETECT, 2, out);
  const Spots spots = Spots::either("points", flow.points(), flow.points3d());
  const Gauge gauge(out, spots.inSpace());
  const std::optional<Outline> outline = pathDataOf(flow, spots);
  sparks.addAll(outline ? routesAlong(*outline, gauge) : routesThrough(spots), rgba, gauge);
}

}  // namespace karat
