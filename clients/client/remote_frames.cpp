#include "clients/client/remote_frames.h"

#include "clients/client/batch_call.h"

namespace karat {

void renderFramesRemotely(Connection& connection, const v1::FramesRequest& request,
                          const FrameHandler& handle) {
  requireSendable(request);
  const std::unique_ptr<grpc::ClientContext> call = connection.newCall();
  const auto stream = connection.stub().RenderFrames(call.get(), request);
  uint32_t received = 0;
  try {
    for (v1::BatchReply message; stream->Read(&message); ++received) {
      SequenceFrame frame{request.first() + received};
      expectOfServer(connection, message.id() == frame.number && received < request.count(),
                     "a frame out of turn");
      std::optional<Rendered> rendered = joinReplies(connection, *stream, message, &frame.pieces);
      if (!rendered) break;
      frame.rendered = std::move(*rendered);
      handle(std::move(frame));
    }
  } catch (...) {
    call->TryCancel();
    stream->Finish();
    throw;
  }
  if (const grpc::Status status = stream->Finish(); !status.ok()) throw connection.errorOf(status);
  expectOfServer(connection, received == request.count(), "too few frames");
}

}  // namespace karat
