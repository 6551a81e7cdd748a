// The workloads as nobody would tune for them: other seeds, sizes and grounds, and awkward shapes of data.
#pragma once

#include "tests/bench/render/look_workloads.h"

namespace karat::bench {

// Their names start with "odd-".
NamedScenes oddWorkloads(uint64_t seed);

}  // namespace karat::bench
