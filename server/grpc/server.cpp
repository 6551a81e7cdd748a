#include "server/grpc/server.h"

#include <grpc/health/v1/health.pb.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "kernel/base/ticker.h"
#include "server/grpc/arrival.h"
#include "server/grpc/call_watch.h"
#include "server/grpc/guard.h"
#include "server/grpc/health.h"
#include "server/grpc/service.h"

namespace karat {

struct Server::Running {
  ServerOptions options;
  std::unique_ptr<grpc::Service> service;
  std::shared_ptr<const std::atomic<int>> openCalls;
  std::unique_ptr<grpc::Server> server;
  std::jthread waker;
};

Server::Server(Engine& engine, const ServerOptions& options, bool ready)
    : running_(std::make_unique<Running>(Running{options, makeService(engine)})) {
  ListenAddress listen = parseListenAddress(options.listen);
  options.access.requireSafeToListenOn(listen);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  // Reflection describes only the messages that are linked in.
  google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();

  grpc::ServerBuilder builder;
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             static_cast<int>(kKeepAliveInterval.count() / 2));
  // Calls under way on an old connection run to their end.
  if (const int age = static_cast<int>(options.mostConnectionAge.count()); age > 0)
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS, age);
  boundArrivals(builder, engine.admission().shares());
  running_->openCalls = watchCalls(builder, options.observer);
  builder.RegisterService(running_->service.get());
  running_->server = startWithHealth(builder, listen, guardedCredentials(running_->options));
  setReady(ready);
  address_ = listen.text();

  // The threads that run gRPC's callbacks sleep for 100 ms after each idle second, and a call that arrives
  // then waits for them. A health check from within, more often than that, keeps one of them awake.
  running_->waker = startTicker(
      std::chrono::milliseconds(400),
      [channel = running_->server->InProcessChannel({})] { askHealth(channel, std::chrono::seconds(1)); });
}

Server::~Server() {
  running_->waker = {};
  setReady(false);
  // gRPC would also wait for health watchers, and for idle clients that have not read its goodbye. After a
  // second without a call, the last reply has had time to travel.
  const std::jthread closer = startTicker(std::chrono::milliseconds(100), [this, idleTicks = 0]() mutable {
    idleTicks = *running_->openCalls > 0 ? 0 : idleTicks + 1;
    if (idleTicks == 10) grpc_server_cancel_all_calls(running_->server->c_server());
  });
  running_->server->Shutdown(std::chrono::system_clock::now() + running_->options.grace);
}

void Server::setReady(bool ready) { reportReadiness(*running_->server, ready); }

}  // namespace karat
