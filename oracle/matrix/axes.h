// Multiplies a case by a matrix's axes.
#pragma once

#include <vector>

#include "oracle/matrix/plan.h"

namespace karat {

// Errors begin with the axis: "size[1]: ...".
void validateAxes(const v1::Axes& axes);

// Each axis of `own`, and the others from `shared`.
v1::Axes overlaidAxes(const v1::Axes& shared, const v1::Axes& own);

// One case for each combination, without a source. Its name is what follows the base name.
std::vector<PlannedCase> combineAxes(const v1::Axes& axes);

}  // namespace karat
