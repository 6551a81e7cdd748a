#include "kernel/scene/vector/outline_maker.h"

#include "kernel/outline/fill.h"
#include "kernel/outline/stroke.h"

namespace karat {

void OutlineMaker::circle(Point centre, double radius, const Band& band, uint32_t rgba) {
  ring(centre, radius, 0, band, rgba);
}

void OutlineMaker::ring(Point centre, double radius, double inner, const Band& band, uint32_t rgba) {
  if (inner == radius) return;
  outline_.addEllipse(centre, {radius, radius});
  // The hole runs the other way round, so that a ring thinner than a pixel keeps its exact area.
  if (inner > 0) {
    outline_.moveTo(centre + Point{inner, 0});
    for (const double side : {-inner, inner})
      outline_.arcTo({inner, inner}, 0, false, false, centre + Point{side, 0});
  }
  fill(band, rgba);
}

void OutlineMaker::square(Point centre, double radius, double corner, const Band& band, uint32_t rgba) {
  outline_.addRoundedRect(centre - Point{radius, radius}, {2 * radius, 2 * radius},
                          {corner, corner, corner, corner});
  fill(band, rgba);
}

void OutlineMaker::diamond(Point centre, double radius, const Band& band, uint32_t rgba) {
  polygon(centre, radius, {{0, -1}, {1, 0}, {0, 1}, {-1, 0}});
  fill(band, rgba);
}

void OutlineMaker::triangle(Point centre, double radius, const Band& band, uint32_t rgba) {
  polygon(centre, radius, {{0, -1}, {1, 1}, {-1, 1}});
  fill(band, rgba);
}

void OutlineMaker::roundLine(Point from, Point to, double width, const Band& band, uint32_t rgba) {
  line(from, to, width, true, band, rgba);
}

void OutlineMaker::buttLine(Point from, Point to, double width, const Band& band, uint32_t rgba) {
  line(from, to, width, false, band, rgba);
}

void OutlineMaker::polygon(Point centre, double radius, std::initializer_list<Point> corners) {
  outline_.moveTo(centre + *std::prev(corners.end()) * radius);
  for (const Point corner : corners) outline_.lineTo(centre + corner * radius);
}

void OutlineMaker::line(Point from, Point to, double width, bool round, const Band& band, uint32_t rgba) {
  outline_.moveTo(from);
  outline_.lineTo(to);
  strokeOutline(outline_, job_.canvasFromItem,
                {.width = width, .cap = round ? StrokeStyle::Cap::Round : StrokeStyle::Cap::Butt},
                job_.strokesHard(band.aa == 0, width), Brush::solid(rgba), job_.sink, job_.cancellation);
  outline_.clear();
}

void OutlineMaker::fill(const Band& band, uint32_t rgba) {
  fillOutline(outline_, job_.canvasFromItem, FillRule::NonZero, job_.fillsHard(band.aa == 0),
              Brush::solid(rgba), job_.sink, job_.cancellation);
  outline_.clear();
}

}  // namespace karat
