#include "clients/client/connection.h"

#include <grpc/grpc.h>
#include <grpcpp/create_channel.h>

#include <algorithm>

#include "kernel/base/environment.h"
#include "kernel/net/address.h"
#include "kernel/net/secret.h"
#include "server/grpc/server.h"
#include "server/grpc/status.h"

namespace karat {
namespace {

// gRPC's policy acts on whole calls, so RenderBatch is left out: its requests are sent again one by one.
constexpr const char* kServiceConfig = R"({
  "loadBalancingConfig": [{"round_robin": {}}],
  "healthCheckConfig": {"serviceName": ""},
  "methodConfig": [
    {"name": [{"service": "karat.v1.Karat"}],
     "retryPolicy": {"maxAttempts": 5, "initialBackoff": "0.1s", "maxBackoff": "2s", "backoffMultiplier": 2,
                     "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"]}},
    {"name": [{"service": "karat.v1.Karat", "method": "RenderBatch"}], "waitForReady": false}]})";

bool usesTls(const RemoteOptions& options) {
  return options.tls || !options.tlsFiles.authorities.empty() || !options.tlsFiles.key.empty();
}

std::shared_ptr<grpc::ChannelCredentials> credentialsFor(const RemoteOptions& options) {
  const TlsMaterial tls = loadTls(options.tlsFiles);
  if (!usesTls(options)) return grpc::InsecureChannelCredentials();
  return grpc::SslCredentials({tls.authorities, tls.key, tls.certificate});
}

grpc::ChannelArguments argumentsFor(const std::string& target) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetServiceConfigJSON(kServiceConfig);
  // By default a request over 256 KiB is not retried. Keeping it takes no copy.
  arguments.SetInt(GRPC_ARG_PER_RPC_RETRY_BUFFER_SIZE, INT32_MAX);
  // Servers come and go within seconds, and the defaults wait for up to two minutes.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 2000);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  // Without pings, a server that vanished in mid-call would be waited for without end.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepAliveInterval.count());
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // gRPC would send even these to $http_proxy, whose own loopback is another.
  if (isLoopback(target)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return arguments;
}

// What gRPC says of a connection that failed is true, but leaves out the likely cause.
std::string_view likelyCause(std::string_view problem, const RemoteOptions& options, bool everAnswered) {
  const auto says = [&](const char* words) { return problem.find(words) != std::string_view::npos; };
  if (says("backend unhealthy")) return " (it is not ready: it is stopping, or lacks a GPU that it requires)";
  if (says("certificate verify failed")) return " (give its authority's certificate with --tls-ca)";
  if (says("wrong version number")) return " (it does not speak TLS)";
  if (says("http1.x")) return " (that is its HTTP port; give the one of --listen)";
  if (everAnswered || !(says("Socket closed") || says("Connection reset") || says("Broken pipe"))) return "";
  return usesTls(options) ? " (it may demand a client certificate from an authority of its own)"
                          : " (if it speaks TLS, give --tls or --tls-ca)";
}

}  // namespace

RemoteOptions remoteOptionsFromEnvironment() {
  RemoteOptions options;
  withVariable("KARAT_SERVER", [&](const std::string& text) { options.target = text; });
  withVariable("KARAT_TOKEN", [&](const std::string& text) { options.token = checkedToken(text); });
  if (options.token.empty())
    withVariable("KARAT_TOKEN_FILE",
                 [&](const std::string& path) { options.token = readTokenFile(path)[0]; });
  withVariable("KARAT_TLS", [&](const std::string& text) { options.tls = parseSwitch(text); });
  withVariable("KARAT_TLS_CA", [&](const std::string& path) { options.tlsFiles.authorities = path; });
  withVariable("KARAT_TLS_CLIENT_CERT",
               [&](const std::string& path) { options.tlsFiles.certificate = path; });
  withVariable("KARAT_TLS_CLIENT_KEY", [&](const std::string& path) { options.tlsFiles.key = path; });
  return options;
}

Connection::Connection(const RemoteOptions& options) : options_(options) {
  // gRPC would look the whole URL up as a host's name.
  if (options.target.starts_with("http://") || options.target.starts_with("https://"))
    fail(ErrorCode::BadInput, "server {}: give HOST:PORT of its gRPC port, not a URL", options.target);
  options_.token = checkedToken(options.token);
  quietenGrpcLog();
  // Never matched, so that gRPC does not spend milliseconds stopping its threads as a command ends.
  grpc_init();
  channel_ = grpc::CreateCustomChannel(options.target, credentialsFor(options), argumentsFor(options.target));
  stub_ = v1::Karat::NewStub(channel_);
}

std::unique_ptr<grpc::ClientContext> Connection::newCall() const {
  auto call = std::make_unique<grpc::ClientContext>();
  if (!options_.token.empty()) call->AddMetadata("authorization", "Bearer " + options_.token);
  return call;
}

bool Connection::isReady(std::chrono::milliseconds wait) {
  if (wait.count() > 0) return channel_->WaitForConnected(std::chrono::system_clock::now() + wait);
  return channel_->GetState(false) == GRPC_CHANNEL_READY;
}

std::chrono::milliseconds Connection::patience() const {
  return answered_ ? options_.patience : std::min(options_.patience, std::chrono::milliseconds(500));
}

std::optional<Error> Connection::refusalForSize(size_t bytes) {
  v1::InfoReply info;
  if (bytes <= kBytesThatAnyServerTakes || !stub_->Info(newCall().get(), {}, &info).ok()) return std::nullopt;
  const size_t most = info.limits().request_bytes();
  return bytes <= most ? std::nullopt : std::optional(bodyOverLimit(most));
}

Error Connection::errorOf(const grpc::Status& status) const {
  const ErrorCode code = errorCodeOf(status.error_code());
  if (code == ErrorCode::BadInput || code == ErrorCode::OverLimit || code == ErrorCode::LaneUnavailable) {
    return {code, status.error_message()};
  }
  const std::string problem = status.error_code() == grpc::UNIMPLEMENTED
                                  ? "it does not know this call; is it a Karat server of this version?"
                                  : status.error_message();
  const bool unreached = status.error_code() == grpc::UNAVAILABLE;
  return {code, fmt::format("server {}: {}{}", options_.target, problem,
                            unreached ? likelyCause(problem, options_, answered_) : "")};
}

bool isWorthAnotherStream(grpc::StatusCode code) {
  // The last two are how a reset stream and a removed one are reported.
  return code == grpc::UNAVAILABLE || code == grpc::CANCELLED || code == grpc::RESOURCE_EXHAUSTED ||
         code == grpc::INTERNAL || code == grpc::UNKNOWN;
}

size_t requireSendable(const google::protobuf::Message& request) {
  const size_t bytes = request.ByteSizeLong();
  if (bytes > kMostRequestBytes) {
    fail(ErrorCode::OverLimit, "the request takes {} bytes, over the limit of {}", bytes, kMostRequestBytes);
  }
  return bytes;
}

}  // namespace karat
