// Stations along a centre line -> loops around the area that a pen sweeps, with caps and joins.
//
// Every part of that area is enclosed the same way round, so the non-zero rule gives their union. The pen is
// round in the outline's space; only the loops' vertices are transformed.
#pragma once

#include "kernel/outline/curves.h"
#include "kernel/outline/flatten.h"
#include "kernel/outline/stroke.h"

namespace karat {

struct Station {
  Point at;
  Point heading;  // of length 1
};

// Those of one curve, by coordinate, so that loops over them can take several at a time.
struct Stations {
  static constexpr int kMost = kMostSteps + 1;

  Station operator[](int i) const { return {{x[i], y[i]}, {headingX[i], headingY[i]}}; }
  void set(int i, const Station& station) {
    x[i] = station.at.x;
    y[i] = station.at.y;
    headingX[i] = station.heading.x;
    headingY[i] = station.heading.y;
  }

  double x[kMost];
  double y[kMost];
  double headingX[kMost];
  double headingY[kMost];
};

class Pen {
 public:
  // `tolerance` is in the outline's space. `scratch` is for the pen's own use.
  Pen(const StrokeStyle& style, const Affine& canvasFromOutline, double tolerance, Polylines& out,
      std::vector<Point>& scratch);

  // The cosine of the largest turn that one call of curveTo may make.
  double leastAlignment() const { return leastAlignment_; }
  bool isDown() const { return down_; }
  size_t vertexCount() const { return out_.points.size() + returning_.size(); }

  void beginSubpath(bool closed);
  // Lifts the pen, or joins its last mark to the first.
  void endSubpath();

  void lower(const Station& station, bool atSubpathStart);
  void lift();

  // A corner. Its join is made only if the pen then moves on.
  void turn(Point heading);
  // Along the whole of a straight segment.
  void lineTo(Point to);
  void curveTo(const Station& to);
  // Straight after curveTo, does the same for stations [begin, end), as far as the first that turns too much
  // for that, or more tightly than the pen. Returns how far it got.
  int curveGently(const Stations& stations, int begin, int end);
  // Along a stretch that is out of sight, where only the ends matter.
  void skipTo(const Station& to);
  // Along a stretch that has been drawn before. `joined` says that the corner before it has been too.
  void glideTo(const Station& to, bool joined);
  // Swings round on the spot, as at a cusp.
  void spinTo(Point heading);

 private:
  struct Piece {
    Station from;
    Station to;
    bool straight = false;
  };

  // Sides are 1 and -1; side 1 lies a clockwise quarter turn from the heading.
  Point beside(const Station& station, double side) const {
    return station.at + Point{-station.heading.y, station.heading.x} * (side * radius_);
  }
  std::vector<Point>& border(double side) { return side > 0 ? out_.points : returning_; }
  void add(double side, Point point) { border(side).push_back(canvasFromOutline_(point)); }

  bool turnsTightly(const Station& from, const Station& to) const {
    return dot(to.at - from.at, to.heading) < radius_ * std::abs(cross(from.heading, to.heading));
  }

  void startPiece(const Piece& piece);
  void join(const Piece& before, const Piece& after, bool merge);
  void joinInside(const Piece& before, const Piece& after, double side, bool merge);
  void clipMiter(Point corner, Point in, Point out, double side);
  void addCap(const Station& end);
  void closeLoop(bool endCap);
  template <typename Visit>
  void alongArc(Point from, Point to, double sense, Visit visit) const;

  const StrokeStyle& style_;
  Affine canvasFromOutline_;
  double radius_;
  double tolerance_;
  double leastHalfAlignment_;
  double leastAlignment_;
  Polylines& out_;                 // side 1 of the current loop goes straight here
  std::vector<Point>& returning_;  // side -1, which is reversed when the pen lifts

  bool closed_ = false;
  bool down_ = false;
  bool moved_ = false;    // since it was lowered
  bool turning_ = false;  // a join is due
  Station start_;
  Station here_;
  Piece last_;
  // In a closed subpath, the mark that starts it goes without a cap until it is known whether the last meets
  // it.
  bool opening_ = false;
  bool glided_ = false;  // the current loop starts in ink, and so has no cap there
  std::optional<Piece> firstPiece_;
};

}  // namespace karat
