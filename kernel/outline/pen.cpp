#include "kernel/outline/pen.h"

namespace karat {
namespace {

Point quarterTurned(Point v) { return {-v.y, v.x}; }

// An arc in equal steps, and the angle of one of them.
struct ArcSteps {
  int count = 1;
  double halfCos = 0;
  double cos = 0;
  double sin = 0;
  double reach = 1;

  ArcSteps halved() const {
    const int twice = 2 * count;
    const double quarterCos = std::sqrt((1 + halfCos) / 2);
    return {twice, quarterCos, halfCos, std::sqrt((1 - halfCos) * (1 + halfCos)),
            1 + (1 - quarterCos) * (2.0 / 3) * twice / (twice - 1)};
  }
};

}  // namespace

Pen::Pen(const StrokeStyle& style, const Affine& canvasFromOutline, double tolerance, Polylines& out,
         std::vector<Point>& scratch)
    : style_(style),
      canvasFromOutline_(canvasFromOutline),
      radius_(style.width / 2),
      tolerance_(tolerance),
      leastHalfAlignment_(std::max(0.92, 1 - tolerance / radius_)),
      out_(out),
      returning_(scratch) {
  // Around a curve the pen's own error adds to that of the centre line, so it gets half the allowance.
  const double half = (1 + leastHalfAlignment_) / 2;
  leastAlignment_ = 2 * half * half - 1;
  returning_.clear();
}

void Pen::beginSubpath(bool closed) {
  closed_ = closed;
  firstPiece_.reset();
}

void Pen::endSubpath() {
  if (firstPiece_ && down_ && moved_) {
    join(last_, *firstPiece_, false);
    for (const double side : {1, -1}) add(side, beside(firstPiece_->from, side));
    closeLoop(false);
    return;
  }
  if (down_) lift();
  if (firstPiece_ && style_.cap != StrokeStyle::Cap::Butt) {
    const Station back{firstPiece_->from.at, firstPiece_->from.heading * -1};
    add(1, beside(back, 1));
    addCap(back);
    add(1, beside(back, -1));
    out_.endPolyline();
  }
}

void Pen::lower(const Station& station, bool atSubpathStart) {
  start_ = here_ = station;
  down_ = true;
  moved_ = turning_ = glided_ = false;
  opening_ = closed_ && atSubpathStart;
  returning_.clear();
  for (const double side : {1, -1}) add(side, beside(station, side));
}

void Pen::lift() { closeLoop(true); }

void Pen::closeLoop(bool endCap) {
  if (endCap) addCap(moved_ ? last_.to : start_);
  out_.points.insert(out_.points.end(), returning_.rbegin(), returning_.rend());
  if (!(opening_ && moved_) && !glided_) addCap({start_.at, start_.heading * -1});
  out_.endPolyline();
  checkVertexCount(out_.points.size());
  down_ = false;
}

// Visits the directions strictly between two, at most half a turn apart. The second argument is how far out a
// vertex must lie, in radii, for the polygon to have the arc's area.
template <typename Visit>
void Pen::alongArc(Point from, Point to, double sense, Visit visit) const {
  // Every round cap is the same arc, and halving it is a long chain of roots.
  static const auto kHalfTurns = [] {
    std::array<ArcSteps, 6> arcs;
    for (size_t i = 1; i < arcs.size(); ++i) arcs[i] = arcs[i - 1].halved();
    return arcs;
  }();
  const Point sum = from + to;
  ArcSteps arc;
  if (sum.x == 0 && sum.y == 0) {
    const auto tooCoarse = [&](const ArcSteps& steps) { return steps.halfCos < leastHalfAlignment_; };
    arc = kHalfTurns[std::count_if(kHalfTurns.begin(), kHalfTurns.end() - 1, tooCoarse)];
  } else {
    arc.halfCos = lengthOf(sum) / 2;
  }
  while (arc.halfCos < leastHalfAlignment_) arc = arc.halved();
  for (int i = 1; i < arc.count; ++i) {
    from = from * arc.cos + quarterTurned(from) * (sense * arc.sin);
    visit(from, arc.reach);
  }
}

// From side 1 to side -1, without either corner.
void Pen::addCap(const Station& end) {
  if (style_.cap == StrokeStyle::Cap::Square) {
    for (const double side : {1, -1}) add(1, beside(end, side) + end.heading * radius_);
  } else if (style_.cap == StrokeStyle::Cap::Round) {
    const Point across = quarterTurned(end.heading);
    alongArc(across, across * -1, -1,
             [&](Point direction, double reach) { add(1, end.at + direction * (reach * radius_)); });
  }
}

void Pen::turn(Point heading) {
  here_.heading = heading;
  turning_ = true;
}

void Pen::startPiece(const Piece& piece) {
  if (!moved_) {
    if (opening_) firstPiece_ = piece;
  } else if (turning_) {
    join(last_, piece, last_.straight && piece.straight);
  }
  moved_ = true;
  turning_ = false;
  last_ = piece;
  here_ = piece.to;
}

void Pen::lineTo(Point to) {
  startPiece({here_, {to, here_.heading}, true});
  add(1, beside(here_, 1));
  add(-1, beside(here_, -1));
}

void Pen::skipTo(const Station& to) {
  startPiece({here_, to});
  add(1, beside(to, 1));
  add(-1, beside(to, -1));
}

void Pen::glideTo(const Station& to, bool joined) {
  if (joined) {
    out_.points.pop_back();
  } else {
    // A piece of no length takes the join.
    skipTo(Station{here_});
    closeLoop(false);
  }
  lower(to, false);
  moved_ = glided_ = true;
  last_ = {to, to};
}

void Pen::curveTo(const Station& to) {
  const Station from = here_;
  startPiece({from, to});
  const double turn = cross(from.heading, to.heading);
  const double advance = dot(to.at - from.at, to.heading);
  if (turnsTightly(from, to) && turn != 0) {
    // The curve is tighter than the pen, which pivots about a point on its inner half. What lies beyond that
    // point is swept backwards, and would cancel, so it gets a loop of its own.
    const double side = turn > 0 ? 1 : -1;
    const Point pivot = from.at + quarterTurned(from.heading) * (std::max(advance, 0.0) / turn);
    for (const Point point : {pivot, beside(to, side), beside(from, side), pivot}) add(side, point);
  }
  add(1, beside(to, 1));
  add(-1, beside(to, -1));
}

int Pen::curveGently(const Stations& stations, int begin, int end) {
  const Affine canvasFromOutline = canvasFromOutline_;
  const std::array<std::vector<Point>*, 2> borders{&out_.points, &returning_};
  for (std::vector<Point>* border : borders) border->resize(border->size() + (end - begin));
  Point* const right = &out_.points.back() + 1 - (end - begin);
  Point* const left = &returning_.back() + 1 - (end - begin);
  Station from = here_;
  int count = 0;
  for (; begin + count < end; ++count) {
    const Station to = stations[begin + count];
    if (dot(from.heading, to.heading) < leastAlignment_ || turnsTightly(from, to)) break;
    right[count] = canvasFromOutline(beside(to, 1));
    left[count] = canvasFromOutline(beside(to, -1));
    from = to;
  }
  for (std::vector<Point>* border : borders) border->resize(border->size() - (end - begin - count));
  if (count == 0) return begin;
  last_ = {count > 1 ? stations[begin + count - 2] : here_, from};
  here_ = from;
  return begin + count;
}

void Pen::spinTo(Point heading) {
  alongArc(here_.heading, heading, cross(here_.heading, heading) < 0 ? -1 : 1,
           [&](Point direction, double /*reach*/) {
             curveTo({here_.at, direction});
           });
  curveTo({here_.at, heading});
}

// With `merge`, a vertex that lies on the borders of both pieces takes the place of their corners.
void Pen::join(const Piece& before, const Piece& after, bool merge) {
  const Point in = before.to.heading;
  const Point out = after.from.heading;
  const double turn = cross(in, out);
  const double alignment = dot(in, out);
  if (alignment > 0 && std::abs(turn) * radius_ < tolerance_ / 16 && std::abs(turn) < 0.02) return;

  const double outside = turn > 0 ? -1 : 1;
  joinInside(before, after, -outside, merge);

  const Point corner = after.from.at;
  const double halfCosSquared = (1 + alignment) / 2;
  // At a slight turn every join looks like a miter, which has the fewest vertices.
  const bool slight = alignment > 0.95 && (1 - halfCosSquared) * radius_ < tolerance_ / 2;
  const bool clipped = style_.join == StrokeStyle::Join::MiterClip;
  const bool mitred = (style_.join == StrokeStyle::Join::Miter || clipped) && halfCosSquared > 1e-15 &&
                      halfCosSquared * style_.miterLimit * style_.miterLimit >= 1;
  if (slight || mitred) {
    if (merge) border(outside).pop_back();
    add(outside, corner + quarterTurned(in + out) * (outside * radius_ / (1 + alignment)));
    if (merge) return;
  } else if (clipped) {
    clipMiter(corner, in, out, outside);
  } else if (style_.join == StrokeStyle::Join::Round) {
    alongArc(quarterTurned(in) * outside, quarterTurned(out) * outside, -outside,
             [&](Point direction, double reach) { add(outside, corner + direction * (reach * radius_)); });
  }
  add(outside, beside(after.from, outside));
}

// Both borders run on to a line across the miter, at the limit's distance from the corner.
void Pen::clipMiter(Point corner, Point in, Point out, double side) {
  const double onward = (style_.miterLimit - lengthOf(in + out) / 2) * radius_ / (lengthOf(in - out) / 2);
  add(side, beside({corner, in}, side) + in * onward);
  add(side, beside({corner, out}, side) - out * onward);
}

// The two pieces overlap on the inside of a turn. Going by way of the corner is always right, but counts the
// overlap twice, which darkens the pixels along its rim. So where the borders cross, and both pieces contain
// the overlap, it is cut out once. A closed subpath asks for twice the room, or its joins could together cut
// out what all its pieces cover.
void Pen::joinInside(const Piece& before, const Piece& after, double side, bool merge) {
  const Point end = beside(before.to, side);
  const Point start = beside(after.from, side);
  const Point back = beside(before.from, side) - end;
  const Point forward = beside(after.to, side) - start;
  const double room = closed_ ? 0.5 : 1;
  const double depth = radius_ * std::abs(cross(before.to.heading, after.from.heading));
  const double area = cross(back, forward);
  if (area != 0 && -dot(back, before.to.heading) * room >= depth &&
      dot(forward, after.from.heading) * room >= depth) {
    const double alongBack = cross(start - end, forward) / area;
    const double alongForward = cross(start - end, back) / area;
    if (std::min(alongBack, alongForward) >= 0 && std::max(alongBack, alongForward) <= room) {
      if (merge) border(side).pop_back();
      add(side, end + back * alongBack);
      if (!merge) add(side, start);
      return;
    }
  }
  add(side, after.from.at);
  add(side, start);
}

}  // namespace karat
