// Changed regions -> the layers and items that draw in them.
#pragma once

#include "karat/v1/matrix.pb.h"

namespace karat {

// Adds one Blame to the result for each region of its comparison.
void assignBlame(const v1::Scene& scene, const v1::View& view, v1::CaseResult& result);

}  // namespace karat
