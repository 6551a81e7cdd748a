#include "kernel/net/http_server.h"

#include <netdb.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <utility>
#include <vector>

#include "kernel/base/error.h"
#include "kernel/net/microhttpd.h"

namespace karat {
namespace {

using HttpClock = std::chrono::steady_clock;

constexpr size_t kMostConnections = 1000;
constexpr unsigned kIdleSeconds = 30;
// Holds a request's head, and then each piece of its body.
constexpr size_t kConnectionBytes = size_t{32} << 10;
// With the part of its thread's stack that is touched.
constexpr size_t kWholeConnectionBytes = 2 * kConnectionBytes;
// Closing a connection in mid-upload resets it, and most clients then never see the response. So up to this
// much of a refused body is read and dropped.
constexpr uint64_t kMostDroppedBytes = uint64_t{64} << 20;

// Opens a socket that listens, and puts the port that it got into `address`.
int listenOn(ListenAddress& address) {
  const auto refuse = [&](std::string_view why) {
    fail(ErrorCode::Fault, "cannot listen on {}: {}", address.text(), why);
  };
  std::string host = address.host;
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), std::to_string(address.port).c_str(), &hints, &found))
    refuse(gai_strerror(error));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);

  const int listener = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  const int yes = 1;
  if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
      bind(listener, found->ai_addr, found->ai_addrlen) != 0 || listen(listener, SOMAXCONN) != 0 ||
      getsockname(listener, found->ai_addr, &found->ai_addrlen) != 0) {
    const std::string why = std::generic_category().message(errno);
    close(listener);
    refuse(why);
  }
  // Both families keep the port in the same place.
  address.port = ntohs(reinterpret_cast<const sockaddr_in*>(found->ai_addr)->sin_port);
  return listener;
}

const MHD_ConnectionInfo& infoOf(MHD_Connection* connection, MHD_ConnectionInfoType type) {
  return *microhttpd().MHD_get_connection_info(connection, type);
}

HttpFields fieldsOf(MHD_Connection* connection, MHD_ValueKind kind) {
  const MHD_KeyValueIteratorN add = [](void* fields, MHD_ValueKind from, const char* key, size_t keySize,
                                       const char* value, size_t valueSize) {
    std::string name(key, keySize);
    if (from == MHD_HEADER_KIND) {
      for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    (*static_cast<HttpFields*>(fields))[name] = std::string_view(value, valueSize);
    return MHD_YES;
  };
  HttpFields fields;
  microhttpd().MHD_get_connection_values_n(connection, kind, add, &fields);
  return fields;
}

HttpRequest readHead(MHD_Connection* connection, const char* method, const char* path) {
  HttpRequest request{method, path, fieldsOf(connection, MHD_GET_ARGUMENT_KIND),
                      fieldsOf(connection, MHD_HEADER_KIND)};
  const sockaddr* peer = infoOf(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS).client_addr;
  std::array<char, NI_MAXHOST> host{};
  getnameinfo(peer, peer->sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6), host.data(),
              host.size(), nullptr, 0, NI_NUMERICHOST);
  request.peer = host.data();
  // The library has refused a length that is not a number.
  if (!request.headers.contains("transfer-encoding"))
    request.bodyBytes = std::strtoull(valueOf(request.headers, "content-length").c_str(), nullptr, 10);
  const int socket = infoOf(connection, MHD_CONNECTION_INFO_CONNECTION_FD).connect_fd;
  request.hangUp = [socket] { shutdown(socket, SHUT_RDWR); };
  request.isAbandoned = [socket] {
    pollfd watch{socket, POLLRDHUP};
    return poll(&watch, 1, 0) > 0;
  };
  return request;
}

// The library asks for a certificate, but leaves the verdict to its user.
bool showsTrustedCertificate(MHD_Connection* connection) {
  auto* session =
      static_cast<gnutls_session_t>(infoOf(connection, MHD_CONNECTION_INFO_GNUTLS_SESSION).tls_session);
  std::string forClients = GNUTLS_KP_TLS_WWW_CLIENT;
  gnutls_typed_vdata_st purpose{GNUTLS_DT_KEY_PURPOSE_OID, reinterpret_cast<uint8_t*>(forClients.data())};
  unsigned faults = 0;
  return microhttpd().gnutls_certificate_verify_peers(session, &purpose, 1, &faults) == 0 && faults == 0;
}

struct Exchange {
  HttpRequest request;
  std::unique_ptr<HttpUpload> upload;
  std::optional<HttpResponse> response;
  uint64_t droppedBytes = 0;
};

}  // namespace

class HttpServer::Daemon {
 public:
  Daemon(HttpServerOptions options, Handler handler)
      : options_(std::move(options)),
        handler_(std::move(handler)),
        mostConnections_(std::min(options_.memoryBytes / kWholeConnectionBytes, kMostConnections)),
        address_(parseListenAddress(options_.listen)) {
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;
    std::vector<MHD_OptionItem> items{
        {MHD_OPTION_CONNECTION_LIMIT, mostConnections_},
        {MHD_OPTION_CONNECTION_TIMEOUT, kIdleSeconds},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, kConnectionBytes},
        {MHD_OPTION_NOTIFY_CONNECTION, reinterpret_cast<intptr_t>(&noteConnection), this},
        {MHD_OPTION_NOTIFY_COMPLETED, reinterpret_cast<intptr_t>(&endExchange), this}};
    if (TlsMaterial& tls = options_.tls; !tls.certificate.empty()) {
      flags |= MHD_USE_TLS;
      items.push_back({MHD_OPTION_HTTPS_MEM_CERT, 0, tls.certificate.data()});
      items.push_back({MHD_OPTION_HTTPS_MEM_KEY, 0, tls.key.data()});
      items.push_back(
          {MHD_OPTION_HTTPS_PRIORITIES, 0, const_cast<char*>("NORMAL:-VERS-TLS1.0:-VERS-TLS1.1")});
      if (!tls.authorities.empty()) items.push_back({MHD_OPTION_HTTPS_MEM_TRUST, 0, tls.authorities.data()});
    }
    const Microhttpd& library = microhttpd();
    listener_ = listenOn(address_);
    items.push_back({MHD_OPTION_LISTEN_SOCKET, listener_});
    items.push_back({MHD_OPTION_END});
    daemon_ = library.MHD_start_daemon(flags, 0, nullptr, nullptr, &continueExchange, this, MHD_OPTION_ARRAY,
                                       items.data(), MHD_OPTION_END);
    if (!daemon_) fail(ErrorCode::Fault, "cannot serve HTTP on {}", address_.text());
  }

  ~Daemon() {
    drain({});
    microhttpd().MHD_stop_daemon(daemon_);
    close(listener_);
  }

  const ListenAddress& address() const { return address_; }

  void drain(HttpClock::time_point deadline) {
    if (!draining_.exchange(true)) {
      microhttpd().MHD_quiesce_daemon(daemon_);
      // The socket may not be closed while the library's threads run, but this makes it refuse.
      shutdown(listener_, SHUT_RDWR);
    }
    std::unique_lock lock(mutex_);
    exchangeEnded_.wait_until(lock, deadline, [this] { return exchanges_ == 0; });
  }

 private:
  static void noteConnection(void* daemon, MHD_Connection* /*connection*/, void** opened,
                             MHD_ConnectionNotificationCode event) {
    static_cast<Daemon*>(daemon)->connections_ += event == MHD_CONNECTION_NOTIFY_STARTED ? 1 : -1;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
      *opened = new HttpClock::time_point(HttpClock::now());
    } else {
      delete static_cast<HttpClock::time_point*>(*opened);
    }
  }

  // Called for the head, for each piece of the body, and once more. MHD_NO closes the connection.
  static MHD_Result continueExchange(void* daemon, MHD_Connection* connection, const char* path,
                                     const char* method, const char* /*version*/, const char* piece,
                                     size_t* pieceBytes, void** state) try {
    auto& self = *static_cast<Daemon*>(daemon);
    if (!*state) {
      auto* exchange = new Exchange{readHead(connection, method, path)};
      *state = exchange;
      self.count(1);
      return self.begin(connection, *exchange);
    }
    auto& exchange = *static_cast<Exchange*>(*state);
    if (const size_t bytes = std::exchange(*pieceBytes, 0); bytes > 0) {
      if (exchange.response) return (exchange.droppedBytes += bytes) <= kMostDroppedBytes ? MHD_YES : MHD_NO;
      exchange.response = exchange.upload->take({piece, bytes});
      return MHD_YES;
    }
    return self.send(connection, exchange.response ? *exchange.response
                                                   : exchange.response.emplace(exchange.upload->finish()));
  } catch (const std::exception&) {
    return MHD_NO;
  }

  static void endExchange(void* daemon, MHD_Connection* /*connection*/, void** state,
                          MHD_RequestTerminationCode /*why*/) {
    if (!*state) return;
    delete static_cast<Exchange*>(std::exchange(*state, nullptr));
    static_cast<Daemon*>(daemon)->count(-1);
  }

  MHD_Result begin(MHD_Connection* connection, Exchange& exchange) {
    const HttpRequest& request = exchange.request;
    HttpReaction reaction = options_.tls.authorities.empty() || showsTrustedCertificate(connection)
                                ? handler_(request)
                                : HttpResponse{HttpStatus::Forbidden,
                                               "This server needs a client certificate that it trusts.\n",
                                               {{"Content-Type", "text/plain"}}};
    if (auto* upload = std::get_if<std::unique_ptr<HttpUpload>>(&reaction)) {
      exchange.upload = std::move(*upload);
      return MHD_YES;
    }
    HttpResponse& response = exchange.response.emplace(std::get<HttpResponse>(std::move(reaction)));
    // A response at this point closes the connection.
    const bool atOnce =
        request.headers.contains("expect") || request.bodyBytes.value_or(0) > kMostDroppedBytes;
    return atOnce ? send(connection, response) : MHD_YES;
  }

  MHD_Result send(MHD_Connection* connection, HttpResponse& response) {
    const auto opened = *static_cast<HttpClock::time_point*>(
        infoOf(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT).socket_context);
    const auto mostAge = options_.mostConnectionAge;
    if (draining_ || connections_ > mostConnections_ / 2 ||
        (mostAge.count() > 0 && HttpClock::now() - opened > mostAge))
      response.headers["Connection"] = "close";

    const Microhttpd& library = microhttpd();
    const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> made(
        library.MHD_create_response_from_buffer(response.body.size(), response.body.data(),
                                                MHD_RESPMEM_PERSISTENT),
        library.MHD_destroy_response);
    if (!made) return MHD_NO;
    // The library leaves out a header that holds a line break.
    for (const auto& [name, value] : response.headers)
      library.MHD_add_response_header(made.get(), name.c_str(), value.c_str());
    return library.MHD_queue_response(connection, static_cast<unsigned>(response.status), made.get());
  }

  void count(int change) {
    const std::lock_guard lock(mutex_);
    exchanges_ += change;
    if (exchanges_ == 0) exchangeEnded_.notify_all();
  }

  HttpServerOptions options_;
  const Handler handler_;
  const int mostConnections_;
  std::atomic<int> connections_ = 0;
  ListenAddress address_;
  int listener_ = -1;
  MHD_Daemon* daemon_ = nullptr;
  std::atomic<bool> draining_ = false;
  std::mutex mutex_;
  std::condition_variable exchangeEnded_;
  int exchanges_ = 0;
};

std::string valueOf(const HttpFields& fields, const std::string& name) {
  const auto found = fields.find(name);
  return found == fields.end() ? "" : found->second;
}

HttpFields parseForm(std::string_view body) {
  const auto takeUntil = [](std::string_view& text, char end) {
    const std::string_view taken = text.substr(0, text.find(end));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
  };
  const auto decoded = [](std::string_view escaped) {
    std::string text(escaped);
    std::ranges::replace(text, '+', ' ');
    text.resize(microhttpd().MHD_http_unescape(text.data()));
    return text;
  };
  HttpFields fields;
  while (!body.empty()) {
    std::string_view field = takeUntil(body, '&');
    const std::string name = decoded(takeUntil(field, '='));
    fields[name] = decoded(field);
  }
  return fields;
}

HttpServer::HttpServer(HttpServerOptions options, Handler handler)
    : daemon_(std::make_unique<Daemon>(std::move(options), std::move(handler))) {}

HttpServer::~HttpServer() = default;

const ListenAddress& HttpServer::address() const { return daemon_->address(); }

void HttpServer::drain(HttpClock::time_point deadline) { daemon_->drain(deadline); }

}  // namespace karat
