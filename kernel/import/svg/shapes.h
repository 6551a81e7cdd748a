// Paths and basic shapes -> filled and stroked outlines, with their markers.
#pragma once

#include "kernel/import/svg/translation.h"

namespace karat::svg {

Drawing drawShape(const Element& shape, const Context& context);

// Replaces `outline`. Path data counts as far as its first fault.
void readShapeOutline(const Element& shape, const Context& context, Outline& outline);

}  // namespace karat::svg
