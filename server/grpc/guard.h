// TLS and bearer tokens for a gRPC port.
#pragma once

#include <grpcpp/security/server_credentials.h>

#include <memory>

#include "server/face/server_options.h"

namespace karat {

// Every call but those for health needs a token, if there are any. It is checked on the call's headers,
// before a service is chosen or a message is read, so no method can forget it. `options` must outlive the
// server.
std::shared_ptr<grpc::ServerCredentials> guardedCredentials(const ServerOptions& options);

}  // namespace karat
