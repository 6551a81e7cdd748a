#include "server/http/http_face.h"

#include "server/engine/admission.h"
#include "server/http/render_upload.h"
#include "server/http/responses.h"

namespace karat {
namespace {

// Made from playground/ by CMakeLists.txt.
constexpr char kPlayground[] =
#include "playground.inc"
    ;

HttpResponse playgroundResponse() {
  HttpResponse page = responseOf(HttpStatus::Ok, kPlayground, "text/html; charset=utf-8");
  page.headers["Content-Security-Policy"] =
      "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src blob: data:; "
      "connect-src 'self'; frame-ancestors 'none'";
  return page;
}

HttpResponse metricsResponse(const HttpReports& reports) {
  return responseOf(HttpStatus::Ok, reports.metrics(), "text/plain; version=0.0.4; charset=utf-8");
}

bool onlyReads(const HttpRequest& request) { return request.method == "GET" || request.method == "HEAD"; }

HttpServerOptions httpOptionsOf(const ServerOptions& options, const ServerLimits& limits) {
  options.access.requireSafeToListenOn(parseListenAddress(options.listen));
  return {options.listen, options.access.tls, options.mostConnectionAge, limits.memoryBytes / 16};
}

}  // namespace

HttpFace::HttpFace(Engine& engine, ServerOptions options, HttpReports reports)
    : engine_(engine),
      options_(std::move(options)),
      reports_(std::move(reports)),
      onlyForThisMachine_(!options_.access.authenticates() && !options_.access.allowUnauthenticated),
      server_(httpOptionsOf(options_, engine.admission().limits()),
              [this](const HttpRequest& request) { return route(request); }) {}

HttpFace::~HttpFace() { server_.drain(std::chrono::steady_clock::now() + options_.grace); }

std::string HttpFace::url() const {
  return fmt::format("{}://{}/", options_.access.tls.certificate.empty() ? "http" : "https",
                     server_.address().text());
}

HttpReaction HttpFace::route(const HttpRequest& request) const {
  const std::string& path = request.path;
  // Neither a probe nor a browser that opens a page can send a token, and these two hold nothing of value.
  if (onlyReads(request) && path == "/") return playgroundResponse();
  if (onlyReads(request) && path == "/healthz") {
    return reports_.isReady() ? responseOf(HttpStatus::Ok, "SERVING\n", "text/plain")
                              : responseOf(HttpStatus::Unavailable, "NOT_SERVING\n", "text/plain");
  }

  const bool renders = path == "/render";
  HttpCall call(request, renders ? "POST /render" : "other", options_.observer);
  if (std::optional<HttpResponse> refusal = refusalOf(request)) return call.conclude(std::move(*refusal));
  if (onlyReads(request) && path == "/metrics") return metricsResponse(reports_);
  if (renders && request.method == "POST") return startRenderUpload(engine_, request, std::move(call));
  if (!renders && path != "/" && path != "/healthz" && path != "/metrics")
    return call.conclude(
        {HttpStatus::NotFound, "there is no such page; scenes and pictures go to POST /render"});
  const char* allowed = renders ? "POST" : "GET, HEAD";
  return call.conclude(
      {HttpStatus::MethodNotAllowed, fmt::format("this page takes only {}", allowed), {{"Allow", allowed}}});
}

std::optional<HttpResponse> HttpFace::refusalOf(const HttpRequest& request) const {
  const Access& access = options_.access;
  if (!access.admits(valueOf(request.headers, "authorization")))
    return HttpResponse{
        HttpStatus::Unauthorized, kTokenRefusal, {{"WWW-Authenticate", "Bearer realm=\"karat\""}}};

  // A browser lends any page its place on loopback and its client certificate, but not a token. The page may
  // also have had its own name resolve to 127.0.0.1.
  const std::string site = valueOf(request.headers, "sec-fetch-site");
  if (access.tokens.empty() && (site == "cross-site" || site == "same-site"))
    return HttpResponse{HttpStatus::Forbidden, "a page of another site cannot use this server"};
  if (onlyForThisMachine_ && request.headers.contains("host") && !isLoopback(request.headers.at("host"))) {
    return HttpResponse{HttpStatus::Forbidden,
                        "Host: without a token or --allow-unauthenticated, it must be a loopback name"};
  }
  return std::nullopt;
}

HttpServer::Handler metricsOnly(HttpReports reports) {
  return [reports = std::move(reports)](const HttpRequest& request) {
    if (onlyReads(request) && request.path == "/metrics") return metricsResponse(reports);
    return responseOf(HttpStatus::NotFound, "This port has only GET /metrics.\n", "text/plain");
  };
}

}  // namespace karat
