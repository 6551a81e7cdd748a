// An Engine behind an HTTP port: POST /render, the playground, /healthz and /metrics.
#pragma once

#include <functional>
#include <string>

#include "kernel/net/http_server.h"
#include "server/engine/engine.h"
#include "server/face/server_options.h"

namespace karat {

// What only the whole server knows. Both are called from many threads.
struct HttpReports {
  std::function<bool()> isReady;
  std::function<std::string()> metrics;
};

class HttpFace {
 public:
  // Serves from now on. An address that is malformed, foreign, in use or unsafe is an Error.
  HttpFace(Engine& engine, ServerOptions options, HttpReports reports);
  // Takes no new connections, and cancels requests that outlast the grace.
  ~HttpFace();

  // Of the playground.
  std::string url() const;

 private:
  HttpReaction route(const HttpRequest& request) const;
  // Nothing if the caller may go on.
  std::optional<HttpResponse> refusalOf(const HttpRequest& request) const;

  Engine& engine_;
  const ServerOptions options_;
  const HttpReports reports_;
  const bool onlyForThisMachine_;
  HttpServer server_;
};

// For a port that offers GET /metrics to all, and nothing else.
HttpServer::Handler metricsOnly(HttpReports reports);

}  // namespace karat
