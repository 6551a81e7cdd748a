#include "tests/support/calls.h"

#include <google/protobuf/unknown_field_set.h>
#include <grpc/grpc.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <future>

namespace karat::test {

std::shared_ptr<grpc::Channel> connectAlone(const std::string& address, grpc::ChannelArguments arguments) {
  // Never matched, because after a large message gRPC takes 10 s to stop.
  grpc_init();
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetMaxReceiveMessageSize(-1);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

std::shared_ptr<grpc::Channel> connectSlowReader(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  return connectAlone(address, arguments);
}

grpc::ByteBuffer rawBuffer(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

std::string rawBytes(const grpc::ByteBuffer& buffer) {
  grpc::Slice slice;
  return buffer.DumpToSingleSlice(&slice).ok() ? std::string(slice.begin(), slice.end()) : "";
}

std::string wrapped(int field, const std::string& content) {
  google::protobuf::UnknownFieldSet fields;
  fields.AddLengthDelimited(field, content);
  std::string bytes;
  fields.SerializeToString(&bytes);
  return bytes;
}

grpc::Status callRaw(const std::shared_ptr<grpc::Channel>& channel, const std::string& method,
                     const grpc::ByteBuffer& request, std::string* reply) {
  grpc::ClientContext call;
  grpc::ByteBuffer out;
  const auto done = std::make_shared<std::promise<grpc::Status>>();
  grpc::GenericStub stub(channel);
  stub.UnaryCall(&call, method, {}, &request, &out,
                 [done](const grpc::Status& status) { done->set_value(status); });
  grpc::Status status = done->get_future().get();
  if (reply) *reply = rawBytes(out);
  return status;
}

std::optional<std::chrono::milliseconds> retryHintOf(const grpc::ClientContext& call) {
  const auto& trailers = call.GetServerTrailingMetadata();
  const auto hint = trailers.find("grpc-retry-pushback-ms");
  if (hint == trailers.end()) return std::nullopt;
  return std::chrono::milliseconds(std::stoi(std::string(hint->second.data(), hint->second.size())));
}

}  // namespace karat::test
