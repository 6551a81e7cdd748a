// What fills and strokes write into a sink, read back as a grey picture, and slow, plain answers to hold it
// to.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "kernel/outline/fill.h"
#include "kernel/outline/stroke.h"
#include "tests/support/dice.h"

namespace karat::test {

struct Coverage {
  explicit Coverage(const PixelRect& area)
      : rect(area), levels(static_cast<size_t>(area.width()) * static_cast<size_t>(area.height())) {}

  int& at(int x, int y) { return levels[static_cast<size_t>(y - rect.top) * rect.width() + (x - rect.left)]; }
  int at(int x, int y) const { return const_cast<Coverage&>(*this).at(x, y); }
  double area() const;
  // Over the pixels of `part`, which lies within this.
  int largestDifference(const Coverage& part) const;

  PixelRect rect;
  std::vector<int> levels;  // 0 to 255; shapes that overlap add up
  size_t shapes = 0;
};

struct Drawing {
  PixelRect clip{0, 0, 128, 128};
  Affine transform;
  FillRule rule = FillRule::NonZero;
  bool hard = false;
};

Outline outlineOf(std::string_view pathData);
Outline polygonOf(const std::vector<Point>& points);
// Lines, curves and arcs, in open and closed subpaths, with points from `low` to `high`.
Outline randomOutline(Dice& dice, double low, double high);

Coverage filled(const Outline& outline, const Drawing& drawing = {});
Coverage stroked(const Outline& outline, const StrokeStyle& style, const Drawing& drawing = {});

// Of a polygon that does not cross itself, by clipping it to each pixel.
Coverage exactCoverage(const std::vector<Point>& polygon, const PixelRect& rect);

// How many pixels are not full, or not empty, although they lie well inside, or well outside, `radius` of the
// outline.
int pixelsAtOddsWithDistance(const Coverage& coverage, const Outline& outline, double radius,
                             const Affine& transform = {});

}  // namespace karat::test
