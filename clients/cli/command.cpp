#include "clients/cli/command.h"

#include <cstdlib>

namespace karat::cli {
namespace {

constexpr uint32_t kMostThreads = 1024;

}  // namespace

void SharedOptions::declare(Arguments& arguments, unsigned which) {
  if (which & kLane) {
    arguments.option("--lane", "LANE", lane, "auto, cpu or gpu; all give the same pixels")
        .defaultFrom("KARAT_LANE");
  }
  if (which & kThreads) {
    const auto setThreads = [this](const std::string& text) {
      parseValue(text, threads);
      if (threads > kMostThreads)
        fail(ErrorCode::BadInput, "{} is over the limit of {}", threads, kMostThreads);
    };
    arguments.custom("--threads", "N", setThreads,
                     "Threads in this process; the default, 0, is one for each core");
  }
  if (which & kServer) {
    arguments.option("--server", "TARGET", server, "The gRPC server that does the work, as in HOST:PORT")
        .defaultFrom("KARAT_SERVER");
  }
  if (which & kJson) arguments.flag("--json", json, "Print one JSON object");
}

std::unique_ptr<Client> SharedOptions::connect() const {
  if (server.empty()) return makeLocalClient();
  const char* token = std::getenv("KARAT_TOKEN");
  return makeRemoteClient({.target = server, .token = token ? token : ""});
}

}  // namespace karat::cli
