#include "clients/cli/render_command.h"

#include <strings.h>

#include "clients/cli/scan_text.h"
#include "clients/cli/scene_arguments.h"
#include "clients/cli/terminal.h"
#include "kernel/base/file.h"
#include "kernel/image/encode.h"

namespace karat::cli {
namespace {

class RenderCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    scene_.declare(arguments);
    arguments.option("-o,--output", "OUT", output_, "The picture, in the format that its extension names")
        .required();
  }

  ExitCode run(const SharedOptions& shared) override {
    requireImageExtension(output_);
    // A PNG is encoded where it is drawn, so that few bytes travel. Other formats are encoded here.
    const bool png = strcasecmp(output_.extension().c_str(), ".png") == 0;
    v1::RenderRequest request;
    request.set_picture(png ? v1::RenderRequest::PNG : v1::RenderRequest::RGBA);
    auto [reply, frame] = scene_.submit(std::move(request), shared, &Client::render);

    writeFile(output_, png ? std::move(*reply.mutable_png()) : encodeImage(frame.view(), output_));
    reply.clear_picture();
    if (shared.json) {
      printJson(reply);
    } else {
      printLine("{}: {}x{}", output_.string(), reply.width(), reply.height());
      printLine("lane            {}: {}", v1::Lane_Name(reply.lane()), reply.lane_detail());
      printLine("digest          {}", reply.digest());
      printScan(reply.scan());
    }
    return ExitCode::Success;
  }

 private:
  SceneArguments scene_;
  std::filesystem::path output_;
};

}  // namespace

std::unique_ptr<Command> makeRenderCommand() { return std::make_unique<RenderCommand>(); }

}  // namespace karat::cli
