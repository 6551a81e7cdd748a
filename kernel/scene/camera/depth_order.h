// Puts the shapes of each run of depth in the order in which they must be drawn: opaque triangles first, and
// then, from the back, translucent things and the level planes on which flat items lie.
#pragma once

#include "kernel/scene/plan.h"

namespace karat {

// It comes last, since steps and commands no longer find their shapes after it.
void sortByDepth(const Plan& plan, DrawList& list);

}  // namespace karat
