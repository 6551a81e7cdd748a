// This uses gRPC's C interface, because the C++ one offers the check of headers only together with TLS.
#include "server/grpc/guard.h"

#include <grpc/grpc_security.h>

#include <span>

#include "server/grpc/call_watch.h"

namespace karat {
namespace {

std::string_view headerIn(std::span<const grpc_metadata> headers, std::string_view name) {
  const auto textOf = [](const grpc_slice& slice) {
    return std::string_view(reinterpret_cast<const char*>(GRPC_SLICE_START_PTR(slice)),
                            GRPC_SLICE_LENGTH(slice));
  };
  for (const grpc_metadata& header : headers) {
    if (textOf(header.key) == name) return textOf(header.value);
  }
  return {};
}

void checkToken(void* state, grpc_auth_context* /*connection*/, const grpc_metadata* first, size_t count,
                grpc_process_auth_metadata_done_cb done, void* call) {
  const auto& options = *static_cast<const ServerOptions*>(state);
  const std::span headers(first, count);
  const std::string_view path = headerIn(headers, ":path");
  if (isHealthCall(path) || options.access.admits(headerIn(headers, "authorization")))
    return done(call, nullptr, 0, nullptr, 0, GRPC_STATUS_OK, nullptr);

  RequestRecord record{requestIdFrom(headerIn(headers, kRequestIdHeader)), methodLabel(path)};
  setStatus(record, {grpc::UNAUTHENTICATED, kTokenRefusal});
  options.observer(record);
  done(call, nullptr, 0, nullptr, 0, GRPC_STATUS_UNAUTHENTICATED, kTokenRefusal);
}

grpc_server_credentials* transportCredentials(const TlsMaterial& tls) {
  if (tls.certificate.empty()) return grpc_insecure_server_credentials_create();
  grpc_ssl_pem_key_cert_pair pair{tls.key.c_str(), tls.certificate.c_str()};
  const bool mutual = !tls.authorities.empty();
  return grpc_ssl_server_credentials_create_ex(
      mutual ? tls.authorities.c_str() : nullptr, &pair, 1,
      mutual ? GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY
             : GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE,
      nullptr);
}

class GuardedCredentials final : public grpc::ServerCredentials {
 public:
  explicit GuardedCredentials(const ServerOptions& options) : options_(options) {}

  void SetAuthMetadataProcessor(const std::shared_ptr<grpc::AuthMetadataProcessor>& /*processor*/) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    grpc_server_credentials* credentials = transportCredentials(options_.access.tls);
    if (!options_.access.tokens.empty()) {
      grpc_server_credentials_set_auth_metadata_processor(
          credentials, {checkToken, nullptr, const_cast<ServerOptions*>(&options_)});
    }
    const int port = grpc_server_add_http2_port(server, address.c_str(), credentials);
    grpc_server_credentials_release(credentials);
    return port;
  }

  const ServerOptions& options_;
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> guardedCredentials(const ServerOptions& options) {
  return std::make_shared<GuardedCredentials>(options);
}

}  // namespace karat
