// karat merge: the output folders of shards -> one result, with its reports.
#pragma once

#include "clients/cli/command.h"

namespace karat::cli {

std::unique_ptr<Command> makeMergeCommand();

}  // namespace karat::cli
