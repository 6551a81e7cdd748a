// Text -> coverage: the halo, then the letters. The planner draws the glow.
#pragma once

#include "kernel/scene/vector/vector_job.h"

namespace karat {

void lowerItem(const v1::Text& text, const VectorJob& job);

}  // namespace karat
