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

void BatchCall::expect(bool condition, const char* otherwise) const {
  if (!condition) throw connection_.errorOf({grpc::INTERNAL, fmt::format("it sent {}", otherwise)});
}

// From the message just read and those that continue it.
std::optional<BatchOutcome> BatchCall::readOutcome() {
  if (const auto& status = message_.status(); status.code() != grpc::OK) {
    return connection_.errorOf({static_cast<grpc::StatusCode>(status.code()), status.message()});
  }
  Rendered rendered{message_.result()};
  if (message_.has_rows()) {
    const uint32_t width = rendered.reply.width();
    const uint32_t height = rendered.reply.height();
    expect(std::max(width, height) <= kMostFrameSide, "a frame past the limit");
    rendered.frame = Frame::allocate(width, height);
  }
  size_t filled = 0;
  while (true) {
    if (message_.has_png()) rendered.reply.mutable_png()->append(message_.png());
    const std::string& rows = message_.rows().rgba();
    expect(rows.size() <= rendered.frame.pixels.size() - filled, "too many rows");
    rows.copy(reinterpret_cast<char*>(rendered.frame.pixels.data()) + filled, rows.size());
    filled += rows.size();
    if (!message_.more()) break;
    if (!stream_->Read(&message_)) return std::nullopt;
  }
  expect(filled == rendered.frame.pixels.size(), "too few rows");
  return rendered;
}

}  // namespace karat
