// The last step of lowering: with every item's shapes in place, it sizes layers and offscreen targets to
// their content, and lists the passes, each after those that it reads.
#pragma once

#include "kernel/scene/plan.h"

namespace karat {

// `work` holds the work of each canvas's items.
void addPasses(const Plan& plan, std::span<const uint64_t> work, DrawList& list);

}  // namespace karat
