#include "clients/cli/pick_command.h"

#include "clients/cli/scene_arguments.h"
#include "clients/cli/terminal.h"

namespace karat::cli {
namespace {

class PickCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    scene_.declare(arguments);
    arguments
        .repeated(
            "PIXEL", "", [this](const std::string& text) { addPixel(text); },
            "X,Y in the frame, after --size and --scale")
        .required();
  }

  ExitCode run(const SharedOptions& shared) override {
    const v1::PickReply reply = scene_.submit(request_, shared, &Client::pick);
    if (shared.json) {
      printJson(reply);
      return ExitCode::Success;
    }
    for (const v1::PickReply::Hit& hit : reply.hits()) {
      const std::string layer = hit.layer_name().empty() ? "" : fmt::format(", in \"{}\"", hit.layer_name());
      printLine(
          "{},{}: {}", hit.x(), hit.y(),
          hit.found() ? fmt::format("{}, instance {}{}", hit.path(), hit.instance(), layer) : "background");
    }
    return ExitCode::Success;
  }

 private:
  void addPixel(const std::string& text) {
    const size_t comma = text.find(',');
    if (comma == std::string::npos) fail(ErrorCode::BadInput, "\"{}\" is not X,Y, as in 120,45", text);
    request_.add_pixels(parsed<uint32_t>(text.substr(0, comma)));
    request_.add_pixels(parsed<uint32_t>(text.substr(comma + 1)));
  }

  SceneArguments scene_;
  v1::PickRequest request_;
};

}  // namespace

std::unique_ptr<Command> makePickCommand() { return std::make_unique<PickCommand>(); }

}  // namespace karat::cli
