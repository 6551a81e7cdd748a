// A request on its way through Admission: out of gRPC's buffers, charged, read strictly, and answered.
#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>

#include <functional>
#include <optional>
#include <stop_token>

#include "kernel/base/buffer.h"
#include "server/engine/admission.h"

namespace grpc {
class ServerBuilder;
}

namespace karat {

// gRPC hands over only whole messages. This bounds what it holds until then, and leaves inflating to Arrival.
void boundArrivals(grpc::ServerBuilder& builder, const MemoryShares& shares);

// The id of a BatchRequest that has not been parsed, for refusing it.
uint64_t peekBatchId(grpc::ByteBuffer& bytes);

// Keep it until the reply has been written, and no longer than the call.
class Arrival {
 public:
  // Empties `bytes`. Throws Admission's refusal.
  Arrival(Admission& admission, grpc::ByteBuffer& bytes, const Cancellation& cancellation);

  const std::shared_ptr<Ticket>& ticket() const { return ticket_; }

  // Within the ticket's work. As readBinary; frees the body.
  void decode(google::protobuf::Message& request);

  // After the work. The call is cancelled if its client leaves the reply unread for too long.
  void awaitSending(size_t replyBytes, grpc::CallbackServerContext& call);

 private:
  size_t mostBodyBytes_;
  std::shared_ptr<Ticket> ticket_;
  Buffer<char> body_;
  std::optional<std::stop_callback<std::function<void()>>> onUnread_;
};

}  // namespace karat
