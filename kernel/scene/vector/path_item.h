// Path -> an outline, and the coverage of its fill and stroke. Errors start with a field of the Path.
#pragma once

#include <functional>

#include "kernel/outline/fill.h"
#include "kernel/outline/stroke.h"
#include "kernel/scene/vector/vector_job.h"

namespace karat {

void lowerItem(const v1::Path& path, const VectorJob& job);

// Reads and checks a path, and calls these for as much of it as could show.
void lowerPath(const v1::Path& path, const VectorJob& job,
               const std::function<void(const Outline&, const Brush&)>& fill,
               const std::function<void(const Outline&, const StrokeStyle&, const Brush&)>& stroke);

// Errors start with "stroke".
void drawStroke(const Outline& outline, const v1::Stroke& stroke, bool hardEdges, const VectorJob& job);

// Replaces `outline` with the path's, checked. It does not look at the fill or the stroke.
void readOutline(const v1::Path& path, Outline& outline);

// How many pixels of the clip a filled ellipse or rectangle is sure to cover; 0 for any other path. It is
// quick, and the path need not have been checked.
double leastFilledPixels(const v1::Path& path, const Affine& canvasFromItem, const PixelRect& clip);

inline FillRule fillRuleOf(const v1::Path& path) {
  return path.fill_rule() == v1::Path::EVEN_ODD ? FillRule::EvenOdd : FillRule::NonZero;
}

}  // namespace karat
