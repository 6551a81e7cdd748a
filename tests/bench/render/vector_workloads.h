// The benchmark scenes of paths and text, as docs/performance.md describes them.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "karat/v1/scene.pb.h"

namespace karat::bench {

// map, shapes, curves and page.
std::vector<std::pair<std::string, v1::Scene>> vectorWorkloads(uint64_t seed);

}  // namespace karat::bench
