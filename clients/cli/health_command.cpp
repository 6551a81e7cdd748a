#include "clients/cli/health_command.h"

#include "clients/cli/terminal.h"
#include "kernel/base/environment.h"
#include "server/face/server_options.h"
#include "server/grpc/health.h"

namespace karat::cli {
namespace {

class HealthCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("ADDRESS", "", address_,
                     "A plaintext port, as HOST:PORT; default KARAT_HEALTH, KARAT_LISTEN or that of serve");
  }

  ExitCode run(const SharedOptions& /*shared*/) override {
    for (const char* name : {"KARAT_HEALTH", "KARAT_LISTEN"}) {
      if (!address_) withVariable(name, [this](const std::string& text) { address_ = text; });
    }
    const std::string target =
        parseListenAddress(address_.value_or(ServerOptions().listen)).fromThisMachine();
    const std::string answer = askHealth(target, std::chrono::seconds(3));
    printEscapedLine(answer);
    return answer == "SERVING" ? ExitCode::Success : ExitCode::Difference;
  }

 private:
  std::optional<std::string> address_;
};

}  // namespace

std::unique_ptr<Command> makeHealthCommand() { return std::make_unique<HealthCommand>(); }

}  // namespace karat::cli
