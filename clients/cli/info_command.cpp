#include "clients/cli/info_command.h"

#include <fmt/format.h>

#include <map>

#include "clients/cli/terminal.h"

namespace karat::cli {
namespace {

void printInfo(const v1::InfoReply& info) {
  printLine("karat {}, pixel revision {}", info.version(), info.pixel_revision());
  printLine("CPU lane   {} threads, with {} (of {})", info.threads(), info.instruction_set(),
            fmt::join(info.instruction_sets(), ", "));
  for (const v1::InfoReply::Device& device : info.devices()) {
    printLine("GPU lane   {}, driver {}{}", device.name(), device.driver(),
              device.software() ? "; software, so only --lane gpu takes it" : "");
  }
  if (info.devices().empty()) printLine("GPU lane   {}", info.gpu_problem());

  const v1::InfoReply::Limits& limits = info.limits();
  printLine("limits     {} px a side, {} instances and {} glow strokes in a scene", limits.frame_side(),
            limits.instances(), limits.glow_strokes());
  printLine("           {} pixels in an image, {} MiB in a request", limits.image_pixels(),
            limits.request_bytes() >> 20);
  printLine("           {} pixels in a scene's image, {} MiB of cached assets", limits.asset_pixels(),
            limits.asset_cache_bytes() >> 20);
  for (const auto& [name, version] : std::map(info.libraries().begin(), info.libraries().end())) {
    printLine("{:<10} {}", name, version);
  }
}

class InfoCommand final : public Command {
 public:
  void declare(Arguments& /*arguments*/) override {}

  ExitCode run(const SharedOptions& shared) override {
    const v1::InfoReply info = shared.connect()->info();
    if (shared.json) {
      printJson(info);
    } else {
      printInfo(info);
    }
    return ExitCode::Success;
  }
};

}  // namespace

std::unique_ptr<Command> makeInfoCommand() { return std::make_unique<InfoCommand>(); }

}  // namespace karat::cli
