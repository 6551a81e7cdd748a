// An item with keyframes -> groups that place and fade it as it is at one time.
#pragma once

#include "kernel/scene/fields.h"

namespace karat {

// Fills `posed`, which lies in an arena, and returns the stand-in inside it that borrows the item's content.
// Errors start with a field of the animation.
const v1::Item& poseItem(const v1::Item& item, double time, bool effects, Palette& palette, v1::Item& posed);

}  // namespace karat
