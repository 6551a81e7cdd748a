#include "clients/cli/render_command.h"

#include "clients/cli/ansi_output.h"
#include "clients/cli/render_frames.h"
#include "clients/cli/scan_text.h"
#include "clients/cli/scene_arguments.h"
#include "clients/cli/terminal.h"
#include "kernel/base/file.h"

namespace karat::cli {
namespace {

class RenderCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    scene_.declare(arguments);
    file_.declare(arguments);
    range_.declare(arguments);
  }

  ExitCode run(const SharedOptions& shared) override {
    if (scene_.isAt(file_.path()))
      fail(ErrorCode::BadInput, "{}: is the input too, and would be lost", file_.path().string());
    if (file_.isAnsi()) {
      renderAnsi(scene_, range_, file_, shared);
      return ExitCode::Success;
    }
    if (range_.given()) {
      renderFrames(scene_, range_, file_, shared);
      return ExitCode::Success;
    }
    Rendered rendered = scene_.render(file_.request(), shared);
    writeFile(file_.path(), file_.takeBytes(rendered));
    const v1::RenderReply& reply = rendered.reply;
    if (shared.json) {
      printJson(reply);
    } else {
      printLine("{}: {}x{}", file_.path().string(), reply.width(), reply.height());
      // Lane_Name would build the whole schema's descriptors, which takes as long as drawing a thumbnail.
      printLine("lane            {}: {}", reply.lane() == v1::GPU ? "GPU" : "CPU", reply.lane_detail());
      printLine("digest          {}", reply.digest());
      printScan(reply.scan());
    }
    return ExitCode::Success;
  }

 private:
  SceneArguments scene_;
  PictureFile file_;
  FrameRange range_;
};

}  // namespace

std::unique_ptr<Command> makeRenderCommand() { return std::make_unique<RenderCommand>(); }

}  // namespace karat::cli
