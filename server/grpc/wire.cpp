#include "server/grpc/wire.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <array>

namespace karat {
namespace {

// Well under the 4 MB that clients accept by default, and small enough to stay in the receiver's cache.
constexpr size_t kChunkBytes = size_t{1} << 20;

using Slices = std::vector<grpc::Slice>;

size_t lengthOf(const Slices& slices) {
  size_t length = 0;
  for (const grpc::Slice& slice : slices) length += slice.size();
  return length;
}

// A slice that keeps `owner` alive until the last of its bytes has been sent.
template <typename Owner>
grpc::Slice sliceOwning(Owner owner) {
  auto* held = new Owner(std::move(owner));
  return {held->data(), held->size(), [](void* done) { delete static_cast<Owner*>(done); }, held};
}

// `message` on the wire, followed by one more field, whose bytes are `content`.
Slices withField(const google::protobuf::Message& message, uint32_t field, const Slices& content) {
  using google::protobuf::io::CodedOutputStream;
  constexpr uint32_t kLengthDelimited = 2;
  std::array<uint8_t, 10> header{};
  uint8_t* end = CodedOutputStream::WriteTagToArray(field << 3 | kLengthDelimited, header.data());
  end = CodedOutputStream::WriteVarint32ToArray(lengthOf(content), end);

  Slices slices{grpc::Slice(message.SerializeAsString().append(header.data(), end))};
  slices.insert(slices.end(), content.begin(), content.end());
  return slices;
}

grpc::ByteBuffer bufferOf(const Slices& slices) { return {slices.data(), slices.size()}; }

// Moves the file or the pixels out. Empty if there is neither.
grpc::Slice takePicture(Rendered& rendered) {
  if (std::optional<std::string> file = rendered.takeFile()) return sliceOwning(std::move(*file));
  return sliceOwning(std::move(rendered.frame.pixels));
}

}  // namespace

grpc::ByteBuffer encodeReply(const google::protobuf::Message& reply) {
  if (reply.ByteSizeLong() > INT32_MAX) fail(ErrorCode::OverLimit, "the reply is over gRPC's limit of 2 GiB");
  return bufferOf({sliceOwning(reply.SerializeAsString())});
}

grpc::ByteBuffer encodeReply(Rendered rendered) {
  const v1::RenderReply::PictureCase file = rendered.reply.picture_case();
  const grpc::Slice picture = takePicture(rendered);
  if (picture.size() == 0) return encodeReply(rendered.reply);
  if (file != v1::RenderReply::PICTURE_NOT_SET) return bufferOf(withField(rendered.reply, file, {picture}));
  v1::Frame frame;
  frame.set_width(rendered.reply.width());
  frame.set_height(rendered.reply.height());
  frame.set_format(rendered.reply.format());
  return bufferOf(withField(rendered.reply, v1::RenderReply::kFrameFieldNumber,
                            withField(frame, v1::Frame::kRgbaFieldNumber, {picture})));
}

std::vector<grpc::ByteBuffer> encodeBatchReplies(uint64_t id, const grpc::Status& status, Rendered rendered,
                                                 std::chrono::milliseconds retryAfter) {
  const uint32_t field = rendered.reply.has_png()   ? v1::BatchReply::kPngFieldNumber
                         : rendered.reply.has_exr() ? v1::BatchReply::kExrFieldNumber
                                                    : v1::BatchReply::kRowsFieldNumber;
  const bool raw = field == v1::BatchReply::kRowsFieldNumber;
  const size_t rowBytes = rendered.frame.rowBytes();
  const grpc::Slice picture = takePicture(rendered);

  v1::BatchReply reply;
  reply.set_id(id);
  reply.mutable_status()->set_code(status.error_code());
  reply.mutable_status()->set_message(status.error_message());
  reply.mutable_status()->set_retry_after_ms(retryAfter.count());
  reply.set_pixel_revision(kPixelRevision);
  if (status.ok()) *reply.mutable_result() = std::move(rendered.reply);
  if (picture.size() == 0) return {encodeReply(reply)};

  std::vector<grpc::ByteBuffer> messages;
  const size_t step = raw ? kChunkBytes / rowBytes * rowBytes : kChunkBytes;
  for (size_t begin = 0; begin < picture.size(); begin += step) {
    const size_t end = std::min(begin + step, picture.size());
    Slices chunk{picture.sub(begin, end)};
    if (raw) {
      v1::BatchReply::Rows rows;
      rows.set_first_row(begin / rowBytes);
      chunk = withField(rows, v1::BatchReply::Rows::kRgbaFieldNumber, chunk);
    }
    reply.set_more(end < picture.size());
    messages.push_back(bufferOf(withField(reply, field, chunk)));
    reply.clear_result();
  }
  return messages;
}

std::vector<grpc::ByteBuffer> encodeFrameReplies(SequenceFrame frame) {
  if (frame.pieces.empty())
    return encodeBatchReplies(frame.number, grpc::Status::OK, std::move(frame.rendered));
  v1::BatchReply reply;
  reply.set_id(frame.number);
  reply.set_pixel_revision(kPixelRevision);
  *reply.mutable_result() = std::move(frame.rendered.reply);
  std::vector<grpc::ByteBuffer> messages;
  for (FilePiece& piece : frame.pieces) {
    const grpc::Slice bytes = sliceOwning(std::move(piece.bytes));
    for (size_t begin = 0; begin < bytes.size(); begin += kChunkBytes) {
      const size_t end = std::min(begin + kChunkBytes, bytes.size());
      v1::BatchReply::Piece place;
      place.set_offset(piece.offset + begin);
      reply.set_more(end < bytes.size() || &piece != &frame.pieces.back());
      messages.push_back(bufferOf(
          withField(reply, v1::BatchReply::kAnimationFieldNumber,
                    withField(place, v1::BatchReply::Piece::kDataFieldNumber, {bytes.sub(begin, end)}))));
      reply.clear_result();
    }
  }
  return messages;
}

Cancellation cancellationOf(const grpc::CallbackServerContext& call, const std::stop_source& stop) {
  Cancellation cancellation{stop.get_token()};
  // gRPC writes "never" as the latest time there is, which would overflow the other clock.
  const auto left = call.deadline() - std::chrono::system_clock::now();
  if (left < std::chrono::years(1)) cancellation.deadline = Cancellation::Clock::now() + left;
  return cancellation;
}

}  // namespace karat
