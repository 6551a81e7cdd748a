// karat info: lanes, devices, instruction set, limits and versions.
#pragma once

#include "clients/cli/command.h"

namespace karat::cli {

std::unique_ptr<Command> makeInfoCommand();

}  // namespace karat::cli
