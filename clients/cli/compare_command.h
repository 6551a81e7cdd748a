// karat compare: whether two pictures match, and if not, where and by how much.
#pragma once

#include "clients/cli/command.h"

namespace karat::cli {

std::unique_ptr<Command> makeCompareCommand();

}  // namespace karat::cli
