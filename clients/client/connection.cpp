#include "clients/client/connection.h"

#include <absl/strings/ascii.h>
#include <grpc/grpc.h>
#include <grpcpp/create_channel.h>

#include <algorithm>

#include "server/grpc/server.h"
#include "server/grpc/status.h"

namespace karat {

// A token that was read from a file usually ends in a line break.
Connection::Connection(const RemoteOptions& options)
    : target_(options.target), token_(absl::StripAsciiWhitespace(options.token)) {
  if (!std::ranges::all_of(token_, absl::ascii_isprint)) {
    fail(ErrorCode::BadInput, "the token may hold only printable ASCII characters");
  }
  quietenGrpcLog();
  // Never matched, so that gRPC does not spend milliseconds stopping its threads as a command ends.
  grpc_init();
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  // Without pings, a server that vanished in mid-call would be waited for without end.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepAliveInterval.count());
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // gRPC would send even these to $http_proxy, whose own loopback is another.
  if (isLoopback(target_)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  stub_ =
      v1::Karat::NewStub(grpc::CreateCustomChannel(target_, grpc::InsecureChannelCredentials(), arguments));
}

std::unique_ptr<grpc::ClientContext> Connection::newCall() const {
  auto call = std::make_unique<grpc::ClientContext>();
  if (!token_.empty()) call->AddMetadata("authorization", "Bearer " + token_);
  return call;
}

Error Connection::errorOf(const grpc::Status& status) const {
  const ErrorCode code = errorCodeOf(status.error_code());
  if (code == ErrorCode::BadInput || code == ErrorCode::OverLimit || code == ErrorCode::LaneUnavailable) {
    return {code, status.error_message()};
  }
  const std::string problem = status.error_code() == grpc::UNIMPLEMENTED
                                  ? "it does not know this call; is it a Karat server of this version?"
                                  : status.error_message();
  return {code, fmt::format("server {}: {}", target_, problem)};
}

void requireSendable(const google::protobuf::Message& request) {
  if (const size_t bytes = request.ByteSizeLong(); bytes > kMostRequestBytes) {
    fail(ErrorCode::OverLimit, "the request takes {} bytes, over the limit of {}", bytes, kMostRequestBytes);
  }
}

}  // namespace karat
