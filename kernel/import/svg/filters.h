// Filters -> groups. Besides blurs and drop shadows, it takes the primitives from which drawing programs
// build their shadows and glows: those that move, tint, mask and stack whole pictures.
#pragma once

#include "kernel/import/svg/translation.h"

namespace karat::svg {

// The list in the element's `filter` property.
void applyFilters(const Element& element, const Context& context, Drawing& drawing);

}  // namespace karat::svg
