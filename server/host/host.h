// A whole server: an Engine with its faces, health, metrics and log, from start to drain.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "server/engine/engine.h"
#include "server/face/server_options.h"
#include "server/host/log.h"

namespace karat {

struct HostOptions {
  EngineOptions engine;
  // Those of the gRPC face. The HTTP face differs only in its address. The Host is the observer.
  ServerOptions face;
  // Each is HOST:PORT, or empty for none.
  std::string http;
  std::string health;
  std::string metrics;
  bool requireGpu = false;
  // How long a stopping server still takes new requests, while load balancers learn that it is not ready.
  std::chrono::milliseconds drainDelay{0};
  LogLevel logLevel = LogLevel::Info;
};

class Host {
 public:
  // Serves from now on.
  explicit Host(HostOptions options);
  // Turns health to NOT_SERVING, and drains.
  ~Host();

  // A line for each port, gRPC's first, as in "listening on 127.0.0.1:50051".
  const std::vector<std::string>& announcements() const;

 private:
  class Running;

  std::unique_ptr<Running> running_;
};

}  // namespace karat
