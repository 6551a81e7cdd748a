#include "clients/cli/serve_command.h"

#include <csignal>

#include "clients/cli/terminal.h"
#include "kernel/net/address.h"
#include "server/grpc/server.h"

namespace karat::cli {
namespace {

class ServeCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("--listen", "HOST:PORT", options_.listen,
                     fmt::format("Default {}; port 0 takes a free one", options_.listen));
    arguments.custom(
        "--memory", "MIB",
        [this](const std::string& text) {
          engine_.limits.memoryBytes = size_t{parsed<uint32_t>(text)} << 20;
        },
        "The most that the server uses; default the cgroup's limit");
    arguments.custom(
        "--asset-cache", "MIB",
        [this](const std::string& text) { engine_.assetCacheBytes = size_t{parsed<uint32_t>(text)} << 20; },
        fmt::format("Memory for the fonts and images that clients send; default {}",
                    engine_.assetCacheBytes.value_or(0) >> 20));
  }

  ExitCode run(const SharedOptions& shared) override {
    // Threads inherit the mask, so this comes before the GPU driver or gRPC starts any.
    sigset_t stopSignals;
    sigemptyset(&stopSignals);
    sigaddset(&stopSignals, SIGINT);
    sigaddset(&stopSignals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stopSignals, nullptr);

    engine_.lane = shared.lane;
    engine_.limits.threads = static_cast<int>(shared.threads);
    Engine engine(engine_);
    engine.warmUp();
    const Server server(engine, options_);
    if (!isLoopback(server.address())) {
      printDiagnostic(
          "warning: the server has no authentication, so whoever can reach this address can use it");
    }
    printLine("listening on {}", server.address());

    int received = 0;
    sigwait(&stopSignals, &received);
    // A second signal ends the process without waiting for calls under way.
    pthread_sigmask(SIG_UNBLOCK, &stopSignals, nullptr);
    return ExitCode::Success;
  }

 private:
  EngineOptions engine_;
  ServerOptions options_;
};

}  // namespace

std::unique_ptr<Command> makeServeCommand() { return std::make_unique<ServeCommand>(); }

}  // namespace karat::cli
