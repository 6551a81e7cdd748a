// karat bench: how long a parsed scene takes to become pixels in host memory.
#pragma once

#include "clients/cli/command.h"

namespace karat::cli {

std::unique_ptr<Command> makeBenchCommand();

}  // namespace karat::cli
