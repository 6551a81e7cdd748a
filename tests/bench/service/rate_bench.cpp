// rate_bench [SERVE_FLAG...]: whole Render calls a second to `karat serve`, from callers on the server's
// cores.
//
// A thumbnail goes from the scene's message to a parsed reply with the PNG and the scan, while Blend2D draws
// and encodes it in process. A graph is serialised beforehand, and only its digest and scan come back.
#include <algorithm>
#include <atomic>
#include <thread>

#include "karat/v1/service.grpc.pb.h"
#include "kernel/base/error.h"
#include "kernel/base/machine.h"
#include "tests/bench/render/peer.h"
#include "tests/support/calls.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"

namespace karat::bench {
namespace {

using Job = std::function<void()>;

// Each job is repeated on a thread of its own.
double rateOf(const std::vector<Job>& jobs, int seconds = 1) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  std::atomic<int> done = 0;
  std::vector<std::jthread> threads;
  threads.reserve(jobs.size());
  for (const Job& job : jobs) {
    threads.emplace_back([&] {
      for (; Clock::now() - start < std::chrono::seconds(seconds); ++done) job();
    });
  }
  threads.clear();
  return done / std::chrono::duration<double>(Clock::now() - start).count();
}

#ifdef KARAT_HAS_BLEND2D
Job callerOf(const std::string& address, const v1::RenderRequest& request) {
  return [&request, stub = std::shared_ptr(v1::Karat::NewStub(test::connectAlone(address)))] {
    grpc::ClientContext call;
    v1::RenderReply reply;
    const grpc::Status status = stub->Render(&call, request, &reply);
    if (!status.ok() || reply.png().empty() || !reply.has_scan())
      fail(ErrorCode::Fault, "a call failed: {}", status.error_message());
  };
}

void compareThumbnailRates(const test::TestServer& server) {
  const auto cores = static_cast<size_t>(usableCores());
  std::vector<v1::RenderRequest> requests(4 * cores);
  std::vector<PeerScene> scenes;
  scenes.reserve(cores);
  std::vector<Job> callers;
  std::vector<Job> peers;
  for (size_t i = 0; i < requests.size(); ++i) {
    *requests[i].mutable_scene() = test::workload("thumb", i + 1);
    callers.push_back(callerOf(server.address(), requests[i]));
    if (i < cores) peers.push_back(makeBlend2dThumbnailer(scenes.emplace_back(requests[i].scene())));
  }

  fmt::print("{} cores, {} callers\n\n| Blend2D | Karat | Ratio |\n|---|---|---|\n", cores, callers.size());
  std::vector<double> ratios(7);
  for (double& ratio : ratios) {
    const double peer = rateOf(peers);
    const double karat = rateOf(callers);
    ratio = karat / peer;
    fmt::print("| {:.0f} | {:.0f} | {:.2f} |\n", peer, karat, ratio);
  }
  std::ranges::sort(ratios);
  fmt::print("| Median | | {:.2f} |\n", ratios[ratios.size() / 2]);
}
#endif

void measureGraphRate(const test::TestServer& server) {
  std::atomic<int> onGpu = 0;
  std::atomic<int> frames = 0;
  std::vector<Job> callers;
  for (int seed = 1; seed <= 2 * usableCores(); ++seed) {
    v1::RenderRequest request;
    *request.mutable_scene() = test::workload("graph", seed);
    request.set_picture(v1::RenderRequest::NONE);
    callers.emplace_back([&, bytes = test::rawBuffer(request.SerializeAsString()),
                          channel = test::connectAlone(server.address())] {
      std::string answer;
      v1::RenderReply reply;
      const grpc::Status status = test::callRaw(channel, "/karat.v1.Karat/Render", bytes, &answer);
      if (!status.ok() || !reply.ParseFromString(answer) || !reply.has_scan())
        fail(ErrorCode::Fault, "a call failed: {}", status.error_message());
      ++frames;
      if (reply.lane() == v1::GPU) ++onGpu;
    });
  }
  rateOf(callers);
  const double rate = rateOf(callers, 5);
  fmt::print("graph, digest and scan: {:.0f} a second, {}% on the GPU\n", rate, 100 * onGpu / frames);
}

}  // namespace
}  // namespace karat::bench

int main(int argc, char** argv) try {
  const karat::test::TestServer server(std::vector<std::string>(argv + 1, argv + argc));
#ifdef KARAT_HAS_BLEND2D
  karat::bench::compareThumbnailRates(server);
#endif
  karat::bench::measureGraphRate(server);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
