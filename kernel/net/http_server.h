// An HTTP/1.1 server, with or without TLS. A handler sees a request's head before any of its body is read, so
// it can refuse without spending memory.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "kernel/net/address.h"
#include "kernel/net/tls.h"

namespace karat {

using HttpFields = std::map<std::string, std::string>;

// Empty if it is absent.
std::string valueOf(const HttpFields& fields, const std::string& name);

// The fields of an application/x-www-form-urlencoded body.
HttpFields parseForm(std::string_view body);

struct HttpRequest {
  std::string method;
  std::string path;    // decoded
  HttpFields query;    // decoded
  HttpFields headers;  // by their names in lower case
  std::string peer;
  std::optional<uint64_t> bodyBytes;  // absent if the body comes in chunks
  // Whether the client has gone, or the server has stopped waiting for this request.
  std::function<bool()> isAbandoned;
  // Drops the connection. Any thread may call it.
  std::function<void()> hangUp;
};

enum class HttpStatus {
  Ok = 200,
  NotModified = 304,
  BadRequest = 400,
  Unauthorized = 401,
  Forbidden = 403,
  NotFound = 404,
  MethodNotAllowed = 405,
  Conflict = 409,
  TooLarge = 413,
  UnsupportedMediaType = 415,
  Unprocessable = 422,
  ClientGone = 499,  // as nginx logs it; nobody receives it
  Failure = 500,
  Unavailable = 503,
  Timeout = 504,
};

struct HttpResponse {
  HttpStatus status = HttpStatus::Ok;
  std::string body;
  HttpFields headers;
};

// Takes the body of one request. It lives until the response has been sent.
class HttpUpload {
 public:
  virtual ~HttpUpload() = default;

  // A response here refuses the request, and the rest of the body is dropped.
  virtual std::optional<HttpResponse> take(std::string_view piece) = 0;
  virtual HttpResponse finish() = 0;
};

using HttpReaction = std::variant<HttpResponse, std::unique_ptr<HttpUpload>>;

struct HttpServerOptions {
  std::string listen;  // HOST:PORT. Port 0 takes a free one.
  // Plaintext without a certificate. With authorities, every client must show a certificate.
  TlsMaterial tls;
  // An older connection is closed after its next response. Zero sets no limit.
  std::chrono::milliseconds mostConnectionAge{0};
  // For connections, which take 64 KiB each. Past half of it none is kept open after its response, and past
  // all of it new ones are dropped.
  size_t memoryBytes = size_t{4} << 20;
};

class HttpServer {
 public:
  // Each connection has a thread, on which this is called and may block. The request outlives the upload.
  using Handler = std::function<HttpReaction(const HttpRequest&)>;

  // Serves from now on. An address that is malformed, foreign or already in use is an Error.
  HttpServer(HttpServerOptions options, Handler handler);
  // Abandons the requests under way, and waits for their handlers to return.
  ~HttpServer();

  // With the port that it got.
  const ListenAddress& address() const;

  // Takes no more connections, and waits for the requests under way until `deadline` at most.
  void drain(std::chrono::steady_clock::time_point deadline);

 private:
  class Daemon;

  std::unique_ptr<Daemon> daemon_;
};

}  // namespace karat
