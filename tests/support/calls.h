// Calls to a server on loopback, as a stock gRPC client makes them, but never retried.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/channel_arguments.h>

#include <chrono>
#include <memory>
#include <optional>
#include <string>

namespace karat::test {

// With a connection of its own, and no limit on replies.
std::shared_ptr<grpc::Channel> connectAlone(const std::string& address,
                                            grpc::ChannelArguments arguments = {});
// With fixed windows, so that the transport takes little that the client has not asked for.
std::shared_ptr<grpc::Channel> connectSlowReader(const std::string& address);

grpc::ByteBuffer rawBuffer(const std::string& bytes);
std::string rawBytes(const grpc::ByteBuffer& buffer);

// A message with one field, which holds `content`.
std::string wrapped(int field, const std::string& content);

// `method` is a whole path, as in "/karat.v1.Karat/Render".
grpc::Status callRaw(const std::shared_ptr<grpc::Channel>& channel, const std::string& method,
                     const grpc::ByteBuffer& request, std::string* reply = nullptr);

// Of a call that has ended.
std::optional<std::chrono::milliseconds> retryHintOf(const grpc::ClientContext& call);

}  // namespace karat::test
