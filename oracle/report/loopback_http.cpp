#include "oracle/report/loopback_http.h"

#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/keyvalq_struct.h>
#include <netinet/in.h>

#include <csignal>
#include <cstdlib>
#include <system_error>

#include "kernel/base/error.h"

namespace karat {
namespace {

constexpr ev_ssize_t kMostHeaderBytes = 64 << 10;
constexpr ev_ssize_t kMostBodyBytes = 16 << 20;
constexpr int kIdleSeconds = 60;

std::string percentDecoded(const char* text) {
  size_t length = 0;
  const std::unique_ptr<char, void (*)(void*)> decoded(evhttp_uridecode(text, 0, &length), std::free);
  return decoded ? std::string(decoded.get(), length) : "";
}

HttpRequest readRequest(evhttp_request* from) {
  HttpRequest request{evhttp_request_get_command(from) == EVHTTP_REQ_POST};
  if (const char* path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(from)))
    request.path = percentDecoded(path);
  for (const evkeyval* header = evhttp_request_get_input_headers(from)->tqh_first; header;
       header = header->next.tqe_next) {
    std::string name = header->key;
    for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    request.headers[name] = header->value;
  }

  evbuffer* input = evhttp_request_get_input_buffer(from);
  std::string body(evbuffer_get_length(input), '\0');
  evbuffer_remove(input, body.data(), body.size());
  evkeyvalq fields{};
  if (evhttp_parse_query_str(body.c_str(), &fields) != 0) return request;
  for (const evkeyval* field = fields.tqh_first; field; field = field->next.tqe_next)
    request.form[field->key] = field->value;
  evhttp_clear_headers(&fields);
  return request;
}

void answerRequest(evhttp_request* request, void* handler) {
  const HttpResponse response = (*static_cast<LoopbackHttpServer::Handler*>(handler))(readRequest(request));
  for (const auto& [name, value] : response.headers) {
    evhttp_add_header(evhttp_request_get_output_headers(request), name.c_str(), value.c_str());
  }
  evbuffer_add(evhttp_request_get_output_buffer(request), response.body.data(), response.body.size());
  evhttp_send_reply(request, response.status, nullptr, nullptr);
}

template <typename T>
T* created(T* made) {
  if (!made)
    fail(ErrorCode::Fault, "cannot start an HTTP server: {}", std::generic_category().message(errno));
  return made;
}

}  // namespace

LoopbackHttpServer::LoopbackHttpServer(uint16_t port, Handler handler)
    : handler_(std::move(handler)),
      loop_(created(event_base_new()), event_base_free),
      http_(created(evhttp_new(loop_.get())), evhttp_free),
      interrupt_(stopOn(SIGINT)),
      terminate_(stopOn(SIGTERM)) {
  // A browser drops connections whenever it loses interest in a picture.
  std::signal(SIGPIPE, SIG_IGN);
  evhttp_set_allowed_methods(http_.get(), EVHTTP_REQ_GET | EVHTTP_REQ_POST);
  evhttp_set_max_headers_size(http_.get(), kMostHeaderBytes);
  evhttp_set_max_body_size(http_.get(), kMostBodyBytes);
  evhttp_set_timeout(http_.get(), kIdleSeconds);
  evhttp_set_gencb(http_.get(), answerRequest, &handler_);

  evhttp_bound_socket* socket = evhttp_bind_socket_with_handle(http_.get(), "127.0.0.1", port);
  sockaddr_in address{};
  socklen_t size = sizeof address;
  if (!socket ||
      getsockname(evhttp_bound_socket_get_fd(socket), reinterpret_cast<sockaddr*>(&address), &size) != 0) {
    fail(ErrorCode::Fault, "cannot listen on 127.0.0.1:{}: {}", port, std::generic_category().message(errno));
  }
  port_ = ntohs(address.sin_port);
}

LoopbackHttpServer::Owned<event> LoopbackHttpServer::stopOn(int signal) {
  const auto stop = [](evutil_socket_t, short, void* loop) {
    event_base_loopbreak(static_cast<event_base*>(loop));
  };
  Owned<event> watch(created(evsignal_new(loop_.get(), signal, stop, loop_.get())), event_free);
  event_add(watch.get(), nullptr);
  return watch;
}

void LoopbackHttpServer::serve() {
  if (event_base_dispatch(loop_.get()) < 0) fail(ErrorCode::Fault, "the HTTP server failed");
}

}  // namespace karat
