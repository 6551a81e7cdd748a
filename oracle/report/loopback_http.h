// A small HTTP server on 127.0.0.1, over libevent, which is linked statically and does nothing until it is
// used.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

struct event;
struct event_base;
struct evhttp;

namespace karat {

struct HttpRequest {
  bool isPost = false;                         // the only other method that is let in is GET
  std::string path;                            // decoded
  std::map<std::string, std::string> headers;  // by their names in lower case
  std::map<std::string, std::string> form;     // the body's fields
};

struct HttpResponse {
  int status = 200;
  std::string body;
  std::map<std::string, std::string> headers;
};

class LoopbackHttpServer {
 public:
  // It must not throw.
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  // Port 0 takes a free one. From here on, SIGINT and SIGTERM end serve() and not the process.
  LoopbackHttpServer(uint16_t port, Handler handler);

  uint16_t port() const { return port_; }

  // One request at a time, each to its end, until a signal comes.
  void serve();

 private:
  template <typename T>
  using Owned = std::unique_ptr<T, void (*)(T*)>;

  Owned<event> stopOn(int signal);

  Handler handler_;
  Owned<event_base> loop_;
  Owned<evhttp> http_;
  Owned<event> interrupt_;
  Owned<event> terminate_;
  uint16_t port_ = 0;
};

}  // namespace karat
