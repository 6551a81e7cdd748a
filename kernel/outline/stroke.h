// Outline -> the coverage of its stroke, in a ShapeSink. Errors start with ": ", or with "dashes".
#pragma once

#include <span>

#include "kernel/base/cancellation.h"
#include "kernel/draw/shape_sink.h"
#include "kernel/outline/flatten.h"

namespace karat {

// For one stroke, not counting those far outside the clip.
inline constexpr size_t kMostDashes = 1'000'000;

// Lengths are in the outline's space, finite and not negative.
struct StrokeStyle {
  enum class Cap { Butt, Round, Square };
  enum class Join { Miter, Round, Bevel, MiterClip };

  double width = 1;
  Cap cap = Cap::Butt;
  Join join = Join::Miter;
  double miterLimit = 4;
  std::span<const double> dashes;  // as in SVG: an odd number repeats, and all zeros mean none
  double dashOffset = 0;
};

// Replaces `loops` with what the pen sweeps out, wherever that can reach the clip. They fill by the non-zero
// rule.
void traceStroke(const Outline& outline, const Affine& canvasFromOutline, const StrokeStyle& style,
                 const PixelRect& clip, Polylines& loops, const Cancellation& cancellation);

// It blends once, however it overlaps itself.
void strokeOutline(const Outline& outline, const Affine& canvasFromOutline, const StrokeStyle& style,
                   bool hardEdges, const Brush& brush, ShapeSink& sink, const Cancellation& cancellation);

}  // namespace karat
