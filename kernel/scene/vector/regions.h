// Rectangles and outlines that bound ink rather than carry it.
#pragma once

#include "karat/v1/scene.pb.h"
#include "kernel/draw/draw_list.h"
#include "kernel/outline/rasterise.h"

namespace karat {

// `field` is the rectangle's name in errors.
Box checkedBox(const char* field, const v1::Rect& rect);

// The smallest box around a transformed one.
Box transformedBox(const Affine& transform, const Box& box);

// The pixels of `outer` whose centres lie in the box, and those that it touches at all.
PixelRect pixelsCentredIn(const Box& box, const PixelRect& outer);
PixelRect pixelsTouching(const Box& box, const PixelRect& outer);

// For a clip path, or the path of a glow stroke: refuses a fill or a stroke, which would be ignored.
void readBareOutline(const v1::Path& path, Outline& outline);

// The pixels of `outer` that filling the path could reach.
PixelRect pixelsNear(const v1::Path& path, const Affine& canvasFromPath, const PixelRect& outer);

}  // namespace karat
