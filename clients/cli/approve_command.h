// karat approve: a check's pictures -> goldens.
#pragma once

#include "clients/cli/command.h"

namespace karat::cli {

std::unique_ptr<Command> makeApproveCommand();

}  // namespace karat::cli
