#include "kernel/outline/fill.h"

#include <utility>

#include "kernel/base/scratch.h"
#include "kernel/outline/rasterise.h"

namespace karat {
namespace {

// If the outline is one rectangle along the canvas's axes.
std::optional<Box> asRect(const Outline& outline, const Affine& canvasFromOutline) {
  const std::vector<Point>& points = outline.points();
  if (points.size() != 4 && points.size() != 5) return std::nullopt;
  if (std::cmp_not_equal(std::ranges::count(outline.verbs(), Outline::Verb::Line), points.size() - 1)) {
    return std::nullopt;
  }
  if (points.size() == 5 && (points[4].x != points[0].x || points[4].y != points[0].y)) return std::nullopt;
  const Point a = canvasFromOutline(points[0]);
  const Point b = canvasFromOutline(points[1]);
  const Point c = canvasFromOutline(points[2]);
  const Point d = canvasFromOutline(points[3]);
  const bool acrossFirst = a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x;
  const bool downFirst = a.x == b.x && b.y == c.y && c.x == d.x && d.y == a.y;
  if (!acrossFirst && !downFirst) return std::nullopt;
  Box box;
  box.include(a);
  box.include(c);
  return box;
}

}  // namespace

void fillOutline(const Outline& outline, const Affine& canvasFromOutline, FillRule rule, bool hardEdges,
                 const Brush& brush, ShapeSink& sink, const Cancellation& cancellation) {
  const std::optional<Box> rect = asRect(outline, canvasFromOutline);
  if (rect && rasteriseRect(*rect, hardEdges, brush, sink)) return;

  thread_local Scratch<Polylines> ownLoops;
  Polylines& loops = *ownLoops;
  flattenOutline(outline, canvasFromOutline, boxOf(sink.clip()), loops, cancellation);
  rasterise(loops, rule, hardEdges, brush, sink, cancellation);
  loops.clear();
}

}  // namespace karat
