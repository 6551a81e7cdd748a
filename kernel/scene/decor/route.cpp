#include "kernel/scene/decor/route.h"

#include "kernel/outline/flatten.h"

namespace karat {
namespace {

// The shares of a segment between which it lies in the box. The first is the greater if it misses.
std::pair<double, double> sharesInside(const Box& box, Spot from, Spot to) {
  double enter = 0;
  double leave = 1;
  const auto slab = [&](double start, double end, double low, double high) {
    if (start == end) {
      if (start < low || start > high) leave = -1;
      return;
    }
    const double first = (low - start) / (end - start);
    const double second = (high - start) / (end - start);
    enter = std::max(enter, std::min(first, second));
    leave = std::min(leave, std::max(first, second));
  };
  slab(from.x, to.x, box.low.x, box.high.x);
  slab(from.y, to.y, box.low.y, box.high.y);
  return {enter, leave};
}

}  // namespace

void Route::assign(std::span<const Spot> spots) {
  spots_.clear();
  distances_.clear();
  for (const Spot spot : spots) {
    const double distance = spots_.empty() ? 0 : length() + distanceBetween(spots_.back(), spot);
    if (!spots_.empty() && distance == length()) continue;
    spots_.push_back(spot);
    distances_.push_back(distance);
  }
}

size_t Route::segmentAt(double distance) const {
  return std::upper_bound(distances_.begin() + 1, distances_.end() - 1, distance) - distances_.begin();
}

Spot Route::at(double distance) const {
  const size_t end = segmentAt(distance);
  const double share = (distance - distances_[end - 1]) / (distances_[end] - distances_[end - 1]);
  return spots_[end - 1] + (spots_[end] - spots_[end - 1]) * std::clamp(share, 0.0, 1.0);
}

void Route::cut(double from, double to, std::vector<Spot>& spots) const {
  spots.assign({at(from)});
  for (size_t i = segmentAt(from); i + 1 < spots_.size() && distances_[i] < to; ++i)
    spots.push_back(spots_[i]);
  spots.push_back(at(to));
}

void Route::forEachStretch(const std::optional<Box>& sight,
                           const std::function<void(double, double)>& visit) const {
  if (length() == 0) return;
  if (!sight) return visit(0, length());
  double from = 0;
  double to = 0;
  for (size_t i = 1; i < spots_.size(); ++i) {
    const auto [enter, leave] = sharesInside(*sight, spots_[i - 1], spots_[i]);
    if (enter >= leave) continue;
    const double span = distances_[i] - distances_[i - 1];
    if (const double start = distances_[i - 1] + span * enter; start > to) {
      if (to > from) visit(from, to);
      from = start;
    }
    to = leave == 1 ? distances_[i] : distances_[i - 1] + span * leave;
  }
  if (to > from) visit(from, to);
}

std::vector<Route> routesThrough(const Spots& spots) {
  std::vector<Spot> line(spots.size());
  for (size_t i = 0; i < line.size(); ++i) line[i] = spots[i];
  std::vector<Route> routes(1);
  routes[0].assign(line);
  return routes;
}

std::vector<Route> routesAlong(const Outline& outline, const Gauge& gauge) {
  // Distances count from the start, so curves are flattened out of sight too, and their fineness needs a
  // bound.
  constexpr double kMostPixelsAcross = 100'000;
  if (outline.empty()) return {};
  const Box bounds = outline.bounds({});
  const double scale =
      std::min(gauge.pixelsPerUnit({bounds.low.x, bounds.low.y}), kMostPixelsAcross / bounds.longerSide());
  if (!(scale > 0)) return {};
  const Affine scaled = Affine::scaling(scale, scale);
  Polylines polylines;
  flattenOutline(outline, scaled, outline.bounds(scaled).grown({1, 1}), polylines, {});

  std::vector<Route> routes(polylines.size());
  std::vector<Spot> line;
  for (size_t i = 0; i < routes.size(); ++i) {
    line.clear();
    for (const Point point : polylines[i]) line.push_back({point.x / scale, point.y / scale});
    routes[i].assign(line);
  }
  return routes;
}

}  // namespace karat
