// An Engine behind a gRPC port, with the standard health and reflection services.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "server/engine/engine.h"

namespace karat {

// How often clients ask a silent server whether it is still there. Servers allow that rate.
inline constexpr std::chrono::milliseconds kKeepAliveInterval{30'000};

struct ServerOptions {
  // HOST:PORT. Port 0 takes a free one.
  std::string listen = "127.0.0.1:50051";
  // How long calls under way may take to finish when the server stops.
  std::chrono::milliseconds grace{5'000};
};

class Server {
 public:
  // Serves from now on. An address that is malformed, foreign or already in use is an Error.
  Server(Engine& engine, const ServerOptions& options);
  // Turns health to NOT_SERVING, takes no new calls, and cancels those that outlast the grace.
  ~Server();

  // HOST:PORT, with the port that it got.
  const std::string& address() const { return address_; }

 private:
  struct Running;

  std::string address_;
  std::unique_ptr<Running> running_;
};

}  // namespace karat
