// For libexec/karat.
#include "clients/cli/health_command.h"
#include "clients/cli/network.h"
#include "clients/cli/serve_command.h"

namespace karat::cli {
namespace {

std::unique_ptr<Client> connectToServer(const SharedOptions& shared) {
  RemoteOptions remote = remoteOptionsFromEnvironment();
  remote.target = shared.server.value_or("");
  remote.tls |= shared.tls;
  const TlsFiles& files = shared.tlsFiles;
  if (!files.authorities.empty()) remote.tlsFiles.authorities = files.authorities;
  if (!files.certificate.empty()) remote.tlsFiles.certificate = files.certificate;
  if (!files.key.empty()) remote.tlsFiles.key = files.key;
  if (shared.streams != 0) remote.streams = shared.streams;
  return makeRemoteClient(remote);
}

}  // namespace

const Network& network() {
  static constexpr Network kLinked{makeServeCommand, makeHealthCommand, connectToServer};
  return kLinked;
}

}  // namespace karat::cli
