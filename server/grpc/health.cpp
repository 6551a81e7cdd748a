#include "server/grpc/health.h"

#include <grpc/health/v1/health.pb.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <future>

#include "kernel/base/error.h"
#include "server/grpc/status.h"

namespace karat {
namespace {

// gRPC adds reflection to every server of a program that links it.
class WithoutPlugins final : public grpc::ServerBuilderOption {
  void UpdateArguments(grpc::ChannelArguments* /*arguments*/) override {}
  void UpdatePlugins(std::vector<std::unique_ptr<grpc::ServerBuilderPlugin>>* plugins) override {
    plugins->clear();
  }
};

}  // namespace

std::unique_ptr<grpc::Server> startWithHealth(grpc::ServerBuilder& builder, ListenAddress& address,
                                              std::shared_ptr<grpc::ServerCredentials> credentials) {
  quietenGrpcLog();
  grpc::EnableDefaultHealthCheckService(true);
  int port = 0;
  builder.AddListeningPort(address.text(), std::move(credentials), &port);
  // By default gRPC would share a port with a server that is already there, and each would get some calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (!server) {
    fail(ErrorCode::Fault,
         "cannot listen on {}: the port is in use or reserved, or the host is not this machine",
         address.text());
  }
  address.port = port;
  server->GetHealthCheckService()->SetServingStatus("liveness", true);
  return server;
}

void reportReadiness(grpc::Server& server, bool ready) {
  for (const char* name : {"", "karat.v1.Karat"})
    server.GetHealthCheckService()->SetServingStatus(name, ready);
}

std::string askHealth(const std::shared_ptr<grpc::ChannelInterface>& channel,
                      std::chrono::milliseconds timeout) {
  using Request = grpc::health::v1::HealthCheckRequest;
  using Reply = grpc::health::v1::HealthCheckResponse;
  grpc::TemplatedGenericStub<Request, Reply> stub(channel);
  grpc::ClientContext call;
  call.set_deadline(std::chrono::system_clock::now() + timeout);
  const Request request;
  Reply reply;
  const auto done = std::make_shared<std::promise<grpc::Status>>();
  stub.UnaryCall(&call, "/grpc.health.v1.Health/Check", {}, &request, &reply,
                 [done](const grpc::Status& status) { done->set_value(status); });
  const grpc::Status status = done->get_future().get();
  return status.ok() ? Reply::ServingStatus_Name(reply.status()) : status.error_message();
}

std::string askHealth(const std::string& target, std::chrono::milliseconds timeout) {
  quietenGrpcLog();
  // Never matched: stopping gRPC's threads would take longer than the question.
  grpc_init();
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return askHealth(grpc::CreateCustomChannel(target, grpc::InsecureChannelCredentials(), arguments), timeout);
}

struct HealthPort::Running {
  // gRPC starts no server without a service. This one answers UNIMPLEMENTED to everything.
  grpc::CallbackGenericService nothing;
  std::unique_ptr<grpc::Server> server;
};

HealthPort::HealthPort(const std::string& listen, bool ready)
    : address_(parseListenAddress(listen)), running_(std::make_unique<Running>()) {
  grpc::ServerBuilder builder;
  builder.SetOption(std::make_unique<WithoutPlugins>());
  builder.RegisterCallbackGenericService(&running_->nothing);
  // Strangers can reach it, so they get little memory.
  builder.SetMaxReceiveMessageSize(1 << 10);
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(size_t{8} << 20));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, 16);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
  running_->server = startWithHealth(builder, address_, grpc::InsecureServerCredentials());
  setReady(ready);
}

HealthPort::~HealthPort() { running_->server->Shutdown(std::chrono::system_clock::now()); }

void HealthPort::setReady(bool ready) { reportReadiness(*running_->server, ready); }

}  // namespace karat
