// A polyline that things travel along. Distances are in the item's units, from its start.
#pragma once

#include <functional>
#include <span>

#include "kernel/scene/decor/gauge.h"

namespace karat {

class Route {
 public:
  void assign(std::span<const Spot> spots);

  double length() const { return distances_.empty() ? 0 : distances_.back(); }
  // The nearer end, for a distance beyond it.
  Spot at(double distance) const;
  // Replaces `spots` with the polyline between two distances.
  void cut(double from, double to, std::vector<Spot>& spots) const;

  // Calls visit(from, to) for each stretch that lies in `sight`, or for the whole without one. So the work
  // follows what shows, however far a camera has zoomed in.
  void forEachStretch(const std::optional<Box>& sight,
                      const std::function<void(double, double)>& visit) const;

 private:
  // The index of the end of the segment that holds a distance.
  size_t segmentAt(double distance) const;

  std::vector<Spot> spots_;
  std::vector<double> distances_;
};

std::vector<Route> routesThrough(const Spots& spots);
// One for each subpath.
std::vector<Route> routesAlong(const Outline& outline, const Gauge& gauge);

}  // namespace karat
