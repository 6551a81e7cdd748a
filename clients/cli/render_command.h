// karat render: a scene file -> a picture file, and its digest and scan.
#pragma once

#include "clients/cli/command.h"

namespace karat::cli {

std::unique_ptr<Command> makeRenderCommand();

}  // namespace karat::cli
