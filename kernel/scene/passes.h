// The last step of lowering: with every item's shapes in place, it sizes layers and offscreen targets to
// their content, and lists the passes, each after those that it reads.
#pragma once

#include "kernel/scene/plan.h"

namespace karat {

// Offscreen targets take 16 bytes a pixel.
inline constexpr uint64_t kMostTargetBytes = uint64_t{1} << 30;
inline constexpr uint64_t kMostLiveTargetBytes = uint64_t{3} << 30;

// `work` holds the work of each canvas's items.
void addPasses(const Plan& plan, std::span<const uint64_t> work, DrawList& list);

}  // namespace karat
