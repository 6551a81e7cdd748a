// All that the commands need of gRPC, TLS and metrics. Merely linking those makes every start a quarter
// slower, so there are two programs: bin/karat lacks them, and turns into libexec/karat when it finds that it
// needs them.
#pragma once

#include "clients/cli/command.h"

namespace karat::cli {

struct Network {
  std::unique_ptr<Command> (*makeServeCommand)();
  std::unique_ptr<Command> (*makeHealthCommand)();
  // To the server that the options name.
  std::unique_ptr<Client> (*connect)(const SharedOptions& shared);
};

// In bin/karat it does not return: the command starts again, in the same process. So call it before any input
// is read or any output written.
const Network& network();

}  // namespace karat::cli
