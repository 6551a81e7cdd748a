// gRPC's standard health service: a port that offers nothing else, and asking one.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "kernel/net/address.h"

namespace grpc {
class ChannelInterface;
class Server;
class ServerBuilder;
class ServerCredentials;
}  // namespace grpc

namespace karat {

// Starts a server, with the health service, on the one address, and puts the port that it got there. An
// address that is foreign or already in use is an Error.
std::unique_ptr<grpc::Server> startWithHealth(grpc::ServerBuilder& builder, ListenAddress& address,
                                              std::shared_ptr<grpc::ServerCredentials> credentials);

// Sets the empty name and "karat.v1.Karat". The name "liveness" is SERVING for as long as the process
// answers.
void reportReadiness(grpc::Server& server, bool ready);

// "SERVING", "NOT_SERVING", or why there was no answer.
std::string askHealth(const std::shared_ptr<grpc::ChannelInterface>& channel,
                      std::chrono::milliseconds timeout);
// In plaintext.
std::string askHealth(const std::string& target, std::chrono::milliseconds timeout);

// Plaintext and open to all, because Kubernetes' probes can neither authenticate nor speak TLS.
class HealthPort {
 public:
  HealthPort(const std::string& listen, bool ready);
  ~HealthPort();

  const ListenAddress& address() const { return address_; }
  void setReady(bool ready);

 private:
  struct Running;

  ListenAddress address_;
  std::unique_ptr<Running> running_;
};

}  // namespace karat
