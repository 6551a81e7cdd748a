// Outline -> coverage in a ShapeSink. Errors are about the outline as a whole, so they start with ": ".
#pragma once

#include "kernel/base/cancellation.h"
#include "kernel/draw/shape_sink.h"
#include "kernel/outline/outline.h"

namespace karat {

enum class FillRule { NonZero, EvenOdd };

// Open subpaths are closed. With `hardEdges` a pixel is covered if its centre is; a centre that lies on an
// edge belongs to the shape on its right, or below it.
void fillOutline(const Outline& outline, const Affine& canvasFromOutline, FillRule rule, bool hardEdges,
                 const Brush& brush, ShapeSink& sink, const Cancellation& cancellation);

}  // namespace karat
