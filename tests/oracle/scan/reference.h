// The scan's sums and runs, a pixel and a cell at a time, to hold the vector kernels to.
#pragma once

#include "oracle/scan/measure.h"

namespace karat::test {

Measurement measurePlainly(const FrameView& frame, const InkRule& rule);

uint64_t runEnergyPlainly(const CellGrid& grid);

}  // namespace karat::test
