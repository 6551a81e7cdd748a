// gRPC retries a call only until its first reply. If the server is lost after that, another goes on from
// there.
#include "clients/client/remote_frames.h"

#include <thread>

#include "clients/client/batch_call.h"

namespace karat {
namespace {

class RangeRun {
 public:
  RangeRun(Connection& connection, v1::FramesRequest request, const FrameHandler& handle)
      : connection_(connection),
        request_(std::move(request)),
        handle_(handle),
        end_(uint64_t{request_.first()} + request_.count()),
        next_(request_.first()) {}

  void run() {
    using Clock = std::chrono::steady_clock;
    int losses = 0;
    Clock::time_point lastProgress;
    while (true) {
      const uint64_t from = next_;
      const Attempt attempt = call();
      if (attempt.status.ok()) return expectOfServer(connection_, next_ == end_, "too few frames");
      if (next_ > from) {
        if (next_ == end_) return;
        losses = 0;
        lastProgress = Clock::now();
      }
      const auto patience = connection_.patience();
      const bool goOn = attempt.otherRevision ? Clock::now() - lastProgress < patience
                                              : attempt.answered && ++losses < kMostLosses &&
                                                    isWorthAnotherStream(attempt.status.error_code());
      if (goOn) std::this_thread::sleep_for(std::chrono::milliseconds(50));
      if (!goOn || !connection_.isReady(patience)) throw connection_.errorOf(attempt.status);
      // An animated file's frames depend on their places in it, so it starts again and the known ones are
      // dropped.
      if (request_.format() != v1::FramesRequest::PICTURES) continue;
      request_.set_first(next_);
      request_.set_count(end_ - next_);
    }
  }

 private:
  struct Attempt {
    grpc::Status status;
    bool answered = false;
    bool otherRevision = false;
  };

  Attempt call() {
    const std::unique_ptr<grpc::ClientContext> context = connection_.newCall();
    const auto stream = connection_.stub().RenderFrames(context.get(), request_);
    Attempt attempt;
    try {
      uint32_t number = request_.first();
      for (v1::BatchReply message; stream->Read(&message); ++number) {
        connection_.noteAnswer();
        attempt.answered = true;
        expectOfServer(connection_, message.id() == number && number < end_, "a frame out of turn");
        const uint32_t revision = message.result().pixel_revision();
        if (revision != revision_.value_or(revision)) {
          context->TryCancel();
          stream->Finish();
          return {
              {grpc::UNAVAILABLE, fmt::format("it draws pixel revision {}, and the frames so far are of {}",
                                              revision, *revision_)},
              true,
              true};
        }
        SequenceFrame frame{number};
        std::optional<Rendered> rendered = joinReplies(connection_, *stream, message, &frame.pieces);
        if (!rendered) break;
        frame.rendered = std::move(*rendered);
        if (number == next_) deliver(std::move(frame));
      }
    } catch (...) {
      context->TryCancel();
      stream->Finish();
      throw;
    }
    attempt.status = stream->Finish();
    return attempt;
  }

  void deliver(SequenceFrame frame) {
    for (const FilePiece& piece : frame.pieces) {
      expectOfServer(connection_, &piece != &frame.pieces.front() || piece.offset == fileBytes_,
                     "a piece that does not continue the file");
      fileBytes_ = std::max<uint64_t>(fileBytes_, piece.offset + piece.bytes.size());
    }
    revision_ = frame.rendered.reply.pixel_revision();
    ++next_;
    handle_(std::move(frame));
  }

  Connection& connection_;
  v1::FramesRequest request_;
  const FrameHandler& handle_;
  const uint64_t end_;
  uint64_t next_;  // the first frame that has not been handled
  uint64_t fileBytes_ = 0;
  std::optional<uint32_t> revision_;
};

}  // namespace

void renderFramesRemotely(Connection& connection, v1::FramesRequest request, const FrameHandler& handle) {
  if (const auto refusal = connection.refusalForSize(requireSendable(request))) throw Error(*refusal);
  RangeRun(connection, std::move(request), handle).run();
}

}  // namespace karat
