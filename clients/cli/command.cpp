#include "clients/cli/command.h"

#include <cstdlib>

#include "kernel/base/simd.h"

namespace karat::cli {
namespace {

constexpr uint32_t kMostThreads = 1024;

// An empty variable counts as unset.
void withVariable(const char* name, const Arguments::Setter& use) {
  const char* value = std::getenv(name);
  if (!value || !*value) return;
  try {
    use(value);
  } catch (const Error& error) {
    throw error.within(name);
  }
}

}  // namespace

void SharedOptions::declare(Arguments& arguments, unsigned which) {
  const auto setLane = [this](const std::string& text) {
    parseValue(text, lane);
    laneGiven = true;
  };
  const auto setThreads = [this](const std::string& text) {
    parseValue(text, threads);
    if (threads > kMostThreads)
      fail(ErrorCode::BadInput, "{} is over the limit of {}", threads, kMostThreads);
  };
  if (which & kLane)
    arguments.custom("--lane", "LANE", setLane, "auto, cpu or gpu; default KARAT_LANE, or auto");
  if (which & kThreads) {
    arguments.custom("--threads", "N", setThreads, "Threads in this process; default one for each core");
  }
  if (which & kServer) {
    arguments.option("--server", "TARGET", server,
                     "A server to do the work, as in HOST:PORT; default KARAT_SERVER");
  }
  if (which & kJson) arguments.flag("--json", json, "Print one JSON object");
}

void SharedOptions::applyEnvironment(unsigned which) {
  if ((which & kLane) && !laneGiven) {
    withVariable("KARAT_LANE", [this](const std::string& text) { parseValue(text, lane); });
  }
  if ((which & kServer) && !server) {
    withVariable("KARAT_SERVER", [this](const std::string& text) { server = text; });
  }
  withVariable("KARAT_SIMD", capInstructionSet);
}

std::unique_ptr<Client> SharedOptions::connect() const {
  RemoteOptions remote{.target = server.value_or("")};
  if (remote.target.empty()) return makeLocalClient();
  withVariable("KARAT_TOKEN", [&](const std::string& text) { remote.token = text; });
  return makeRemoteClient(remote);
}

}  // namespace karat::cli
