#include "server/grpc/server.h"

#include <grpc/health/v1/health.pb.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <charconv>
#include <future>

#include "server/grpc/arrival.h"
#include "server/grpc/service.h"
#include "server/grpc/status.h"

namespace karat {
namespace {

struct ListenAddress {
  std::string host;
  uint16_t port = 0;
};

// gRPC would take a missing port as 443, and wrap a large one around.
ListenAddress parseListenAddress(const std::string& text) {
  const size_t colon = text.rfind(':');
  ListenAddress address{text.substr(0, colon)};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + (colon + 1), end, address.port);
  if (colon == std::string::npos || address.host.empty() || error != std::errc{} || stop != end) {
    fail(ErrorCode::BadInput, "cannot listen on \"{}\": give HOST:PORT, as in 127.0.0.1:50051", text);
  }
  // localhost has two addresses, and gRPC is content with either, even if another server holds the other.
  if (address.host == "localhost") address.host = "127.0.0.1";
  return address;
}

void addStandardServices() {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  // Reflection describes only the messages that are linked in.
  google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
}

// The threads that run gRPC's callbacks sleep for 100 ms after each idle second, and a call that arrives then
// waits for them. A health check from within, more often than that, keeps one of them awake.
void keepCallbacksAwake(const std::stop_token& stop, const std::shared_ptr<grpc::Channel>& channel) {
  grpc::GenericStub stub(channel);
  const grpc::Slice noFields;
  const grpc::ByteBuffer request(&noFields, 1);
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any timer;
  while (!timer.wait_for(lock, stop, std::chrono::milliseconds(400), [&] { return stop.stop_requested(); })) {
    grpc::ClientContext call;
    grpc::ByteBuffer reply;
    const auto done = std::make_shared<std::promise<void>>();
    stub.UnaryCall(&call, "/grpc.health.v1.Health/Check", {}, &request, &reply,
                   [done](const grpc::Status& /*status*/) { done->set_value(); });
    done->get_future().wait();
  }
}

}  // namespace

struct Server::Running {
  Running(Engine& engine, const ServerOptions& options)
      : grace(options.grace), service(makeService(engine)) {}

  std::chrono::milliseconds grace;
  std::unique_ptr<grpc::Service> service;
  std::unique_ptr<grpc::Server> server;
  std::jthread waker;
};

Server::Server(Engine& engine, const ServerOptions& options) {
  const ListenAddress listen = parseListenAddress(options.listen);
  quietenGrpcLog();
  addStandardServices();
  running_ = std::make_unique<Running>(engine, options);

  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort(fmt::format("{}:{}", listen.host, listen.port), grpc::InsecureServerCredentials(),
                           &port);
  // By default gRPC would share a port with a server that is already there, and each would get some calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             static_cast<int>(kKeepAliveInterval.count() / 2));
  boundArrivals(builder, engine.admission().shares());
  builder.RegisterService(running_->service.get());
  running_->server = builder.BuildAndStart();
  if (!running_->server) {
    fail(ErrorCode::Fault,
         "cannot listen on {}: the port is in use or reserved, or the host is not this machine",
         options.listen);
  }
  running_->server->GetHealthCheckService()->SetServingStatus("karat.v1.Karat", true);
  running_->waker = std::jthread(keepCallbacksAwake, running_->server->InProcessChannel({}));
  address_ = fmt::format("{}:{}", listen.host, port);
}

Server::~Server() {
  running_->waker = {};
  running_->server->GetHealthCheckService()->Shutdown();
  running_->server->Shutdown(std::chrono::system_clock::now() + running_->grace);
}

}  // namespace karat
