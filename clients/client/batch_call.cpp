#include "clients/client/batch_call.h"

#include <algorithm>

#include "kernel/scene/lower.h"

namespace karat {

BatchCall::BatchCall(Connection& connection)
    : connection_(connection),
      call_(connection.newCall()),
      stream_(connection.stub().RenderBatch(call_.get())) {}

bool BatchCall::send(const v1::BatchRequest& request, bool last) {
  return stream_->Write(request, last ? grpc::WriteOptions().set_last_message() : grpc::WriteOptions());
}

std::optional<BatchAnswer> BatchCall::receive() {
  if (!stream_->Read(&message_)) return std::nullopt;
  const uint64_t id = message_.id();
  const auto code = static_cast<grpc::StatusCode>(message_.status().code());
  const std::chrono::milliseconds retryAfter(message_.status().retry_after_ms());
  const uint32_t revision =
      message_.has_result() ? message_.result().pixel_revision() : message_.pixel_revision();
  std::optional<BatchOutcome> outcome = readOutcome();
  if (!outcome) return std::nullopt;
  return BatchAnswer{id, std::move(*outcome), code, retryAfter, revision};
}

void expectOfServer(const Connection& connection, bool condition, const char* otherwise) {
  if (!condition) throw connection.errorOf({grpc::INTERNAL, fmt::format("it sent {}", otherwise)});
}

std::optional<BatchOutcome> BatchCall::readOutcome() {
  if (const auto& status = message_.status(); status.code() != grpc::OK) {
    return connection_.errorOf({static_cast<grpc::StatusCode>(status.code()), status.message()});
  }
  return joinReplies(connection_, *stream_, message_);
}

std::optional<Rendered> joinReplies(const Connection& connection,
                                    grpc::internal::ReaderInterface<v1::BatchReply>& stream,
                                    v1::BatchReply& message, std::vector<FilePiece>* pieces) {
  Rendered rendered{message.result()};
  const uint32_t width = rendered.reply.width();
  const uint32_t height = rendered.reply.height();
  const PixelFormat format = pixelFormatOf(rendered.reply.format());
  expectOfServer(connection, std::max(width, height) <= kMostFrameSide, "a frame past the limit");
  if (message.has_rows()) rendered.frame = Frame::allocate(width, height, format);
  // Room that is never touched costs nothing, while growing would touch three times the file's size.
  if (message.has_png() && message.more())
    rendered.reply.mutable_png()->reserve(bytesPerPixel(format) * width * height);
  size_t filled = 0;
  while (true) {
    if (message.has_png()) rendered.reply.mutable_png()->append(message.png());
    if (message.has_exr()) rendered.reply.mutable_exr()->append(message.exr());
    const std::string& rows = message.rows().rgba();
    expectOfServer(connection, rows.size() <= rendered.frame.pixels.size() - filled, "too many rows");
    rows.copy(reinterpret_cast<char*>(rendered.frame.pixels.data()) + filled, rows.size());
    filled += rows.size();
    if (pieces && message.has_animation())
      pieces->push_back(
          {message.animation().offset(), std::move(*message.mutable_animation()->mutable_data())});
    if (!message.more()) break;
    if (!stream.Read(&message)) return std::nullopt;
  }
  expectOfServer(connection, filled == rendered.frame.pixels.size(), "too few rows");
  return rendered;
}

}  // namespace karat
