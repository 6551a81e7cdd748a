// Planned cases -> their results, in parallel.
#pragma once

#include <span>

#include "oracle/golden/golden_folder.h"
#include "oracle/golden/output_folder.h"
#include "oracle/matrix/check.h"
#include "oracle/matrix/plan.h"

namespace karat {

// One result for each lane of each case. What goes wrong with a case is its own ERROR; only the renderer's
// breakdown is thrown.
std::vector<v1::CaseResult> runCases(std::span<const PlannedCase* const> cases, const CheckOptions& options,
                                     const GoldenFolder& goldens, SceneRenderer& renderer, OutputFolder& out);

}  // namespace karat
