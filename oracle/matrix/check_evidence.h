// The frames that failed tests left -> a check's result beside them, which can be reviewed and approved.
#pragma once

#include "oracle/matrix/check.h"

namespace karat {

// `folder` is the root of a TestEvidence. A frame whose golden has changed since its test ran is an ERROR, so
// that an old frame never replaces a newer golden.
FinishedRun checkEvidence(const std::filesystem::path& folder, const std::filesystem::path& goldens);

}  // namespace karat
