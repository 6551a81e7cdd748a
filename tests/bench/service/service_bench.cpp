// What gRPC adds: each scene file named on the command line, in process and through a loopback server.
#include <benchmark/benchmark.h>
#include <grpcpp/create_channel.h>

#include "clients/client/client.h"
#include "karat/v1/service.grpc.pb.h"
#include "kernel/message/read.h"
#include "server/grpc/server.h"

namespace karat {
namespace {

void timeUnaryCalls(benchmark::State& state, v1::Karat::Stub* stub, const v1::RenderRequest& request) {
  v1::RenderReply reply;
  while (state.KeepRunning()) {
    grpc::ClientContext call;
    const grpc::Status status = stub->Render(&call, request, &reply);
    if (!status.ok()) state.SkipWithError(status.error_message().c_str());
  }
}

void timeSingleFrames(benchmark::State& state, Client* client, const v1::RenderRequest& request) {
  while (state.KeepRunning()) client->render(request);
}

void timeBatch(benchmark::State& state, Client* client, const v1::RenderRequest& request) {
  const auto rethrow = [](size_t /*index*/, const BatchOutcome& outcome) {
    if (const auto* error = std::get_if<Error>(&outcome)) throw Error(*error);
  };
  while (state.KeepRunningBatch(state.max_iterations)) {
    client->renderBatch(
        {static_cast<size_t>(state.max_iterations), [&](size_t) { return request; }, rethrow});
  }
}

void runServiceBenchmarks(const std::vector<std::filesystem::path>& scenes) {
  Engine engine({.lane = v1::CPU});
  const Server server(engine, {.listen = "127.0.0.1:0"});
  const std::unique_ptr<Client> local = makeLocalClient({.lane = v1::CPU});
  const std::unique_ptr<Client> remote = makeRemoteClient({server.address()});
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const auto stub = v1::Karat::NewStub(
      grpc::CreateCustomChannel(server.address(), grpc::InsecureChannelCredentials(), arguments));

  for (const std::filesystem::path& path : scenes) {
    v1::RenderRequest request;
    *request.mutable_scene() = loadScene(path);
    for (const auto picture : {v1::RenderRequest::NONE, v1::RenderRequest::PNG, v1::RenderRequest::RGBA}) {
      request.set_picture(picture);
      const auto add = [&](const char* way, auto timer, auto* caller) {
        const std::string name =
            fmt::format("{}/{}/{}", path.stem().string(), v1::RenderRequest::Picture_Name(picture), way);
        benchmark::RegisterBenchmark(name.c_str(), timer, caller, request)
            ->UseRealTime()
            ->Unit(benchmark::kMillisecond);
      };
      add("local", timeSingleFrames, local.get());
      add("unary", timeUnaryCalls, stub.get());
      add("stream", timeSingleFrames, remote.get());
      add("local_batch", timeBatch, local.get());
      add("stream_batch", timeBatch, remote.get());
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace karat

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc < 2) karat::fail(karat::ErrorCode::BadInput, "usage: service_bench [--benchmark_...] SCENE...");
  karat::runServiceBenchmarks({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
