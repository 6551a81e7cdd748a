// karat scan: what a picture looks like, in a few numbers.
#pragma once

#include "clients/cli/command.h"

namespace karat::cli {

std::unique_ptr<Command> makeScanCommand();

}  // namespace karat::cli
