// A float target -> another, through a Filter.
#pragma once

#include "kernel/draw/draw_list.h"

namespace karat {

struct FilterJob {
  Filter filter;
  const float* weights;
  Target input;
  const float* inputPixels;
  Target output;
  float* outputPixels;
};

// Writes the output's rows [begin, end).
void filterRows(const FilterJob& job, size_t begin, size_t end);

}  // namespace karat
