#include "clients/cli/command.h"

#include "clients/cli/network.h"
#include "kernel/base/environment.h"
#include "kernel/base/simd.h"

namespace karat::cli {
namespace {

constexpr uint32_t kMostThreads = 1024;

uint32_t parseCount(const std::string& text) {
  const auto count = parsed<uint32_t>(text);
  if (count > kMostThreads) fail(ErrorCode::BadInput, "{} is over the limit of {}", count, kMostThreads);
  return count;
}

}  // namespace

void SharedOptions::declare(Arguments& arguments, unsigned which) {
  const auto setLane = [this](const std::string& text) {
    parseValue(text, lane);
    laneGiven = true;
  };
  const auto setThreads = [this](const std::string& text) { threads = parseCount(text); };
  if (which & kLane)
    arguments.custom("--lane", "LANE", setLane, "auto, cpu or gpu; default KARAT_LANE, or auto");
  if (which & kThreads) {
    arguments.custom("--threads", "N", setThreads,
                     "Threads in this process; default KARAT_THREADS, or one for each core");
  }
  if (which & kServer) {
    arguments.option("--server", "TARGET", server,
                     "A server to do the work, as in HOST:PORT; default KARAT_SERVER");
    arguments.flag("--tls", tls, "Reach the server over TLS; default KARAT_TLS");
    arguments.option("--tls-ca", "FILE", tlsFiles.authorities,
                     "The same, trusting these authorities; default KARAT_TLS_CA");
    arguments.option("--tls-client-cert", "FILE", tlsFiles.certificate,
                     "For mutual TLS; default KARAT_TLS_CLIENT_CERT");
    arguments.option("--tls-client-key", "FILE", tlsFiles.key, "Its key; default KARAT_TLS_CLIENT_KEY");
  }
  if (which & kStreams) {
    arguments.custom(
        "--streams", "N", [this](const std::string& text) { streams = parseCount(text); },
        fmt::format("Streams to keep open to the servers; default KARAT_STREAMS, or {}",
                    RemoteOptions().streams));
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
  if ((which & kThreads) && threads == 0)
    withVariable("KARAT_THREADS", [this](const std::string& text) { threads = parseCount(text); });
  if ((which & kStreams) && streams == 0)
    withVariable("KARAT_STREAMS", [this](const std::string& text) { streams = parseCount(text); });
  withVariable("KARAT_SIMD", capInstructionSet);
}

std::unique_ptr<Client> SharedOptions::connect() const {
  return namesServer() ? network().connect(*this) : makeLocalClient();
}

}  // namespace karat::cli
