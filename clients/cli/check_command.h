// karat check: a matrix or a folder, and its goldens -> a verdict and reports.
#pragma once

#include "clients/cli/command.h"

namespace karat {
struct FinishedRun;
}

namespace karat::cli {

std::unique_ptr<Command> makeCheckCommand();

// Writes the run's reports, and prints its summary or its JSON.
ExitCode conclude(const FinishedRun& run, const SharedOptions& shared);

}  // namespace karat::cli
