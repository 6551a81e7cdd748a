// An element's filter, clip path, mask, opacity and blend mode, applied in that order to what it draws.
#pragma once

#include "kernel/import/svg/translation.h"

namespace karat::svg {

// The drawing is in the space of `context`, which holds the element's style.
void applyEffects(const Element& element, const Context& context, Drawing& drawing);

}  // namespace karat::svg
