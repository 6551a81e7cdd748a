// karat serve: the gRPC server, until SIGINT or SIGTERM.
#pragma once

#include "clients/cli/command.h"

namespace karat::cli {

std::unique_ptr<Command> makeServeCommand();

}  // namespace karat::cli
