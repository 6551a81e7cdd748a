// karat health: asks a server on this machine whether it is ready, as a container's health check does.
#pragma once

#include "clients/cli/command.h"

namespace karat::cli {

std::unique_ptr<Command> makeHealthCommand();

}  // namespace karat::cli
