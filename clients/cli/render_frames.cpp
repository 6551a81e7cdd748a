#include "clients/cli/render_frames.h"

#include <csignal>

#include "clients/cli/progress.h"
#include "clients/cli/terminal.h"
#include "clients/cli/warnings.h"
#include "kernel/base/file.h"

namespace karat::cli {
namespace {

// It appears only once it is whole.
class AnimatedFile {
 public:
  explicit AnimatedFile(const std::filesystem::path& path) : file_(path) {
    // The reader of the progress may leave.
    std::signal(SIGPIPE, SIG_IGN);
  }

  void add(const FilePiece& piece) {
    if (piece.offset != size_) return file_.overwrite(piece.offset, piece.bytes);
    file_.write(piece.bytes);
    size_ += piece.bytes.size();
  }

  void commit() { file_.commit(); }

 private:
  OutputFile file_;
  uint64_t size_ = 0;
};

v1::FramesRequest::Format animatedFormatOf(const PictureFile& file) {
  if (file.endsIn(".gif")) return v1::FramesRequest::GIF;
  return file.endsIn(".webp") ? v1::FramesRequest::WEBP : v1::FramesRequest::PICTURES;
}

}  // namespace

void renderFrames(const SceneArguments& scene, const FrameRange& range, const PictureFile& file,
                  const SharedOptions& shared) {
  const std::filesystem::path& output = file.path();
  const NumberedFiles names(output);
  v1::FramesRequest request =
      range.request(names.hasPlaceholder() ? v1::FramesRequest::PICTURES : animatedFormatOf(file));
  const uint32_t count = request.count();
  v1::FramesReport report;
  report.set_fps(fpsOf(request));
  report.set_first(request.first());
  v1::RenderRequest each = file.request();
  each.set_skip_scan(true);
  std::optional<AnimatedFile> animated;
  if (request.format() != v1::FramesRequest::PICTURES) animated.emplace(output);

  const auto drawAll = [&](Client& client, v1::RenderRequest filled) {
    *request.mutable_request() = std::move(filled);
    Progress progress(count, shared.json);
    Rendered last;
    v1::Provenance telling;
    client.renderFrames(std::move(request), [&](SequenceFrame frame) {
      if (animated) {
        for (const FilePiece& piece : frame.pieces) animated->add(piece);
      } else {
        writeFile(names[frame.number], file.takeBytes(frame.rendered));
      }
      const v1::RenderReply& reply = frame.rendered.reply;
      if (shared.json) report.add_digests(reply.digest());
      keepMostTelling(telling, reply.provenance());
      last.reply = reply;
      report.set_lane(reply.lane());
      progress.step();
    });
    *last.reply.mutable_provenance() = std::move(telling);
    return last;
  };
  const v1::RenderReply reply = scene.submit(std::move(each), shared, drawAll).reply;
  if (animated) animated->commit();

  report.set_width(reply.width());
  report.set_height(reply.height());
  report.set_pixel_revision(reply.pixel_revision());
  if (shared.json) return printJson(report);
  const std::string where = animated ? output.string()
                                     : fmt::format("{} to {}", names[report.first()].string(),
                                                   names[report.first() + count - 1].filename().string());
  printLine("{}: {} frame{} of {}x{} at {} fps", where, count, count == 1 ? "" : "s", reply.width(),
            reply.height(), report.fps());
}

}  // namespace karat::cli
