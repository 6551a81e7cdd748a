// The fill and stroke properties -> paints: colours, gradients and patterns.
#pragma once

#include "kernel/import/svg/translation.h"

namespace karat::svg {

// Both are false if nothing is painted. `box` is the element's object box, and `depth` rises to that of a
// pattern.
bool writeFill(const Element& element, const Context& context, const Box& box, v1::Paint& paint, int& depth);
bool writeStroke(const Element& element, const Context& context, const Box& box, const Affine& itemFromUser,
                 v1::Stroke& stroke, int& depth);

// From the user's space to another, after all that the paint has already.
void transformPaint(const Affine& outer, v1::Paint& paint);

// Between sRGB's encoding and linear light, both from 0 to 1.
double linearLight(double encoded);
double encodedLight(double linear);

}  // namespace karat::svg
