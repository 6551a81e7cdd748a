// ShapeMaker's shapes as filled outlines, for transforms that stretch or skew them.
#pragma once

#include "kernel/draw/shape_maker.h"
#include "kernel/outline/outline.h"
#include "kernel/scene/vector/vector_job.h"

namespace karat {

class OutlineMaker {
 public:
  explicit OutlineMaker(const VectorJob& job) : job_(job) {}

  void circle(Point centre, double radius, const Band& band, uint32_t rgba);
  void ring(Point centre, double radius, double inner, const Band& band, uint32_t rgba);
  void square(Point centre, double radius, double corner, const Band& band, uint32_t rgba);
  void diamond(Point centre, double radius, const Band& band, uint32_t rgba);
  void triangle(Point centre, double radius, const Band& band, uint32_t rgba);
  void roundLine(Point from, Point to, double width, const Band& band, uint32_t rgba);
  void buttLine(Point from, Point to, double width, const Band& band, uint32_t rgba);

  void endInstance(uint32_t instance) const { job_.endInstance(instance); }

 private:
  void polygon(Point centre, double radius, std::initializer_list<Point> corners);
  void line(Point from, Point to, double width, bool round, const Band& band, uint32_t rgba);
  void fill(const Band& band, uint32_t rgba);

  const VectorJob& job_;
  Outline outline_;
};

}  // namespace karat
