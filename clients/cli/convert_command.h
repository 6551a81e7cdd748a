// karat convert: any input -> a checked scene, as JSON or binary.
#pragma once

#include "clients/cli/command.h"

namespace karat::cli {

std::unique_ptr<Command> makeConvertCommand();

}  // namespace karat::cli
