#include "clients/cli/ansi_output.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "clients/cli/terminal.h"
#include "clients/cli/warnings.h"
#include "kernel/asset/scene_assets.h"
#include "kernel/base/file.h"
#include "kernel/cells/ansi_writer.h"
#include "kernel/scene/cells/terminal_grid.h"

namespace karat::cli {
namespace {

// A terminal gets each frame at its time. Anything else gets them at once.
class AnsiOutput {
 public:
  AnsiOutput(const PictureFile& file, double fps) : fps_(fps) {
    if (!file.isStandardOutput()) file_.emplace(file.path());
    live_ = !file_ && isatty(STDOUT_FILENO) == 1;
  }

  // In pixels: what the terminal shows above its prompt, or else what the usual one would.
  void fitPreview(const v1::Scene& scene, v1::View& view) const {
    winsize window{};
    if (!live_ || ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0 || window.ws_row < 2)
      window = {.ws_row = 25, .ws_col = 80};
    view.set_fit_width(std::clamp<uint32_t>(scene.width(), 1, window.ws_col));
    view.set_fit_height(std::clamp<uint32_t>(scene.height(), 1, 2 * (window.ws_row - 1)));
  }

  void add(const CellGrid& grid, const Graphemes& graphemes) {
    const std::string text = writer_.write(grid, graphemes);
    if (report.width() == 0) start_ = std::chrono::steady_clock::now();
    if (live_) std::this_thread::sleep_until(start_ + std::chrono::duration<double>(frames_++ / fps_));
    file_ ? file_->write(text) : printVerbatim(text);
    report.set_width(grid.columns());
    report.set_height(grid.rows());
  }

  void commit() {
    if (file_) file_->commit();
  }

  v1::RenderReply report;  // its size counts cells

 private:
  double fps_;
  bool live_;
  uint32_t frames_ = 0;
  std::chrono::steady_clock::time_point start_;
  AnsiWriter writer_;
  std::optional<OutputFile> file_;
};

// No pixel is drawn, so no lane or server has a part in it.
v1::Provenance writeCells(const v1::FramesRequest& frames, AnsiOutput& output) {
  const v1::Scene& scene = frames.request().scene();
  SceneAssets assets(scene);
  for (uint32_t i = 0; i < frames.count(); ++i) {
    Graphemes graphemes;
    output.add(terminalGridOf(scene, timeOfFrame(frames, frames.first() + i), assets, graphemes), graphemes);
  }
  return assets.provenance();
}

v1::Provenance writeHalfBlocks(v1::FramesRequest frames, Client& client, AnsiOutput& output) {
  v1::Provenance provenance;
  client.renderFrames(std::move(frames), [&](const SequenceFrame& frame) {
    output.add(halfBlocksOf(frame.rendered.frame.view()), Graphemes());
    keepMostTelling(provenance, frame.rendered.reply.provenance());
  });
  return provenance;
}

}  // namespace

void renderAnsi(const SceneArguments& scene, const FrameRange& range, const PictureFile& file,
                const SharedOptions& shared) {
  if (shared.json && file.isStandardOutput())
    fail(ErrorCode::BadInput, "--json: cannot share standard output with the picture; give -o a file");
  v1::FramesRequest frames;
  frames.set_count(1);
  if (range.given()) frames = range.request();
  AnsiOutput output(file, fpsOf(frames));

  v1::RenderRequest each = file.request();
  each.set_skip_scan(true);
  scene.submit(std::move(each), shared, [&](Client& client, v1::RenderRequest filled) {
    // Whoever gives a size in pixels wants to see pixels.
    const bool sized = filled.view().fit_width() != 0 || filled.view().has_scale();
    const bool asText = !sized && isCellScene(filled.scene());
    if (!sized) output.fitPreview(filled.scene(), *filled.mutable_view());
    *frames.mutable_request() = std::move(filled);
    Rendered rendered;
    *rendered.reply.mutable_provenance() =
        asText ? writeCells(frames, output) : writeHalfBlocks(std::move(frames), client, output);
    *output.report.mutable_provenance() = rendered.reply.provenance();
    return rendered;
  });
  output.commit();
  if (shared.json) return printJson(output.report);
  if (!file.isStandardOutput())
    printLine("{}: {}x{} cells", file.path().string(), output.report.width(), output.report.height());
}

}  // namespace karat::cli
