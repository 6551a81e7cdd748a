// karat review: a check's report on loopback, with working Approve buttons, until SIGINT or SIGTERM.
#pragma once

#include "clients/cli/command.h"

namespace karat::cli {

std::unique_ptr<Command> makeReviewCommand();

}  // namespace karat::cli
