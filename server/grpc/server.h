// An Engine behind a gRPC port, with the standard health and reflection services.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "server/engine/engine.h"
#include "server/face/server_options.h"

namespace karat {

// How often clients ask a silent server whether it is still there. Servers allow that rate.
inline constexpr std::chrono::milliseconds kKeepAliveInterval{30'000};

class Server {
 public:
  // Serves from now on. An address that is malformed, foreign, in use or unsafe is an Error.
  Server(Engine& engine, const ServerOptions& options, bool ready = true);
  // Turns health to NOT_SERVING, takes no new calls, and cancels those that outlast the grace.
  ~Server();

  // HOST:PORT, with the port that it got.
  const std::string& address() const { return address_; }

  // What health says. Calls are served either way.
  void setReady(bool ready);

 private:
  struct Running;

  std::string address_;
  std::unique_ptr<Running> running_;
};

}  // namespace karat
