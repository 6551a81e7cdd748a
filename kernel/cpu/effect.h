// Earlier targets -> another, through the steps of an Effect.
#pragma once

#include <span>

#include "kernel/draw/draw_list.h"

namespace karat {

struct EffectJob {
  const DrawList& list;
  const Pass& pass;
  std::span<const uint8_t* const> inputs;  // the pixels of the pass's inputs
  uint8_t* pixels;                         // of the target
};

// Writes the target's rows [begin, end).
void runEffectRows(const EffectJob& job, size_t begin, size_t end);

}  // namespace karat
