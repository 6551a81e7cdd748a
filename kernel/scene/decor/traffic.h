// Dashes and sparks along routes: those of an item of their own, a glow stroke, or a graph's edges.
#pragma once

#include "kernel/scene/decor/batch_writers.h"
#include "kernel/scene/decor/route.h"
#include "kernel/scene/decor/style.h"

namespace karat {

// For a Flow or MarchingDashes that is a part of something else.
template <typename Traffic>
void refuseOwnRoute(const Traffic& traffic) {
  if (!traffic.points().empty() || !traffic.points3d().empty() || !traffic.d().empty())
    fail(ErrorCode::BadInput, ": follows what it is a part of, so it takes no points or d");
}

// Once made, it may serve several threads.
class Dashing {
 public:
  Dashing(const v1::MarchingDashes& dashes, Expansion& out);

  double dash() const { return dash_; }
  double gap() const { return gap_; }
  // How far the dashes have marched, within one dash and gap.
  double marched() const { return marched_; }

  // The dashes' own width and colour, if they have them, come before those given here.
  void add(const Route& route, double width, uint32_t rgba, const Gauge& gauge, LineWriter& lines) const;

 private:
  Expansion& out_;
  std::optional<uint32_t> rgba_;
  std::optional<double> width_;
  double dash_;
  double gap_;
  double marched_;
};

// Where sparks go: two new parts.
struct SparkWriter {
  SparkWriter(Expansion& out, bool inSpace)
      : tails(out.addUnpickable(), inSpace, v1::Lines::BUTT), heads(out.addUnpickable(), inSpace) {}

  LineWriter tails;
  MarkerWriter heads;
};

// Likewise.
class Sparks {
 public:
  Sparks(const v1::Flow& flow, v1::Ground::Kind usualGround, double usualRadius, Expansion& out);

  // How far ink gets from a spark's centre, as a size.
  double reach() const;
  void add(const Route& route, uint32_t routeNumber, uint32_t rgba, const Gauge& gauge,
           SparkWriter& writer) const;
  void addAll(const std::vector<Route>& routes, uint32_t rgba, const Gauge& gauge) const;

 private:
  Expansion& out_;
  Glare glare_;
  std::optional<uint32_t> rgba_;
  double radius_;
  double spacing_;
  double tail_;
  double phase_;
  uint32_t seed_;
};

}  // namespace karat
