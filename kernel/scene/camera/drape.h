// Pictures that lie on the ground in perspective: images, text, gradients, cells. A camera never rolls, so
// each row of the canvas has one depth. Rows of about the same depth make a band, which is drawn from
// straight above at the size that it needs, and then leant back.
#pragma once

#include <vector>

#include "kernel/scene/offscreen.h"

namespace karat {

struct DrapedBand {
  PixelRect pixels;     // of the outer canvas
  Offscreen offscreen;  // its outerFromCanvas is not set
  Foreshortening foreshortening;
};

// Errors start with a field of the item's kind.
std::vector<DrapedBand> bandsFor(const v1::Item& item, const Place& place);

}  // namespace karat
