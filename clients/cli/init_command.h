// karat init: writes a starter matrix, scene and CI job.
#pragma once

#include "clients/cli/command.h"

namespace karat::cli {

std::unique_ptr<Command> makeInitCommand();

}  // namespace karat::cli
