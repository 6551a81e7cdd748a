#include "server/grpc/arrival.h"

#include <google/protobuf/io/gzip_stream.h>
#include <google/protobuf/wire_format_lite.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/support/proto_buffer_reader.h>

#include <algorithm>

#include "kernel/message/read.h"
#include "server/engine/body.h"
#include "server/grpc/call_watch.h"

namespace karat {
namespace {

uint64_t findBatchId(google::protobuf::io::ZeroCopyInputStream& bytes, int mostBytes) {
  using Wire = google::protobuf::internal::WireFormatLite;
  google::protobuf::io::CodedInputStream input(&bytes);
  input.PushLimit(mostBytes);
  uint64_t id = 0;
  // A BatchRequest has two fields, in either order.
  for (int field = 0; field < 2; ++field) {
    const uint32_t tag = input.ReadTag();
    if (tag == Wire::MakeTag(v1::BatchRequest::kIdFieldNumber, Wire::WIRETYPE_VARINT)) {
      return input.ReadVarint64(&id) ? id : 0;
    }
    if (!Wire::SkipField(&input, tag)) break;
  }
  return 0;
}

}  // namespace

void boundArrivals(grpc::ServerBuilder& builder, const MemoryShares& shares) {
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(shares.transport));
  // gRPC checks a size only once the message is whole, and its refusal is one that clients retry.
  builder.SetMaxReceiveMessageSize(-1);
  // It would inflate without a bound.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
}

uint64_t peekBatchId(grpc::ByteBuffer& bytes) {
  grpc::ProtoBufferReader reader(&bytes);
  const void* first = nullptr;
  int size = 0;
  if (!reader.Next(&first, &size)) return 0;
  reader.BackUp(size);
  if (!isCompressed({static_cast<const char*>(first), static_cast<size_t>(size)}))
    return findBatchId(reader, INT32_MAX);
  google::protobuf::io::GzipInputStream inflated(&reader);
  // Every Protobuf library writes the id first.
  return findBatchId(inflated, 16);
}

Arrival::Arrival(Admission& admission, grpc::ByteBuffer& bytes, const Cancellation& cancellation)
    : mostBodyBytes_(admission.shares().mostBodyBytes) {
  const size_t length = bytes.Length();
  std::vector<grpc::Slice> slices;
  if (!bytes.Dump(&slices).ok()) fail(ErrorCode::BadInput, "the call has no readable request");
  bytes.Clear();
  ticket_ = admission.admit(cancellation);
  ticket_->reserveBody(length);
  // Copying now frees gRPC's share of memory for the next message, however long this one waits.
  body_ = Buffer<char>(length);
  char* end = body_.data();
  for (grpc::Slice& slice : slices) {
    end = std::copy(slice.begin(), slice.end(), end);
    slice = {};
  }
}

void Arrival::decode(google::protobuf::Message& request) {
  const StageTimer timer(Stage::Parse);
  const Buffer<char> body = std::move(body_);
  const std::string_view bytes(body.data(), body.size());
  isCompressed(bytes) ? readBinary(inflateBody(bytes, mostBodyBytes_), request) : readBinary(bytes, request);
}

void Arrival::awaitSending(size_t replyBytes, grpc::CallbackServerContext& call) {
  body_ = {};
  recordWork(call, ticket_->trace());
  ticket_->keepOnly(replyBytes);
  onUnread_.emplace(ticket_->unread(), [&call] { call.TryCancel(); });
}

}  // namespace karat
