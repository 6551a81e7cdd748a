// Replies into gRPC's buffers. The server does this itself, off gRPC's threads, and pictures go to the socket
// from where they lie, without a copy.
#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>

#include <vector>

#include "server/engine/frame_sequence.h"

namespace karat {

grpc::ByteBuffer encodeReply(const google::protobuf::Message& reply);

// A RenderReply with its picture.
grpc::ByteBuffer encodeReply(Rendered rendered);

// The BatchReply messages that answer one request.
std::vector<grpc::ByteBuffer> encodeBatchReplies(uint64_t id, const grpc::Status& status, Rendered rendered,
                                                 std::chrono::milliseconds retryAfter = {});

// Those of one frame of a range.
std::vector<grpc::ByteBuffer> encodeFrameReplies(SequenceFrame frame);

// Fires at the call's deadline, or when `stop` is asked to.
Cancellation cancellationOf(const grpc::CallbackServerContext& call, const std::stop_source& stop);

}  // namespace karat
