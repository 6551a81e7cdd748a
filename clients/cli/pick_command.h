// karat pick: which item and instance is on top at a pixel.
#pragma once

#include "clients/cli/command.h"

namespace karat::cli {

std::unique_ptr<Command> makePickCommand();

}  // namespace karat::cli
