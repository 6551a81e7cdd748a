// Path items, drawn by Cairo straight from their messages, with none of Karat's geometry in between.
#pragma once

#include <cairo.h>

#include "karat/v1/scene.pb.h"

namespace karat::test {

void setCairoColour(cairo_t* cairo, uint32_t rgba);

// Takes packed paths, polygons, cubics and ellipses, with colours and linear or radial gradients.
void drawWithCairo(cairo_t* cairo, const v1::Path& path);

}  // namespace karat::test
