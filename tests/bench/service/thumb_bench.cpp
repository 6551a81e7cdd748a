// thumb_bench [SERVE_FLAG...]: thumbnails a second, on all cores.
//
// For Karat each is a whole Render call to `karat serve`, from the scene's message to a parsed reply with the
// PNG and the scan, and the callers share the server's cores. Blend2D draws and encodes in process.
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
double rateOf(const std::vector<Job>& jobs) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  std::atomic<int> done = 0;
  std::vector<std::jthread> threads;
  threads.reserve(jobs.size());
  for (const Job& job : jobs) {
    threads.emplace_back([&] {
      for (; Clock::now() - start < std::chrono::seconds(1); ++done) job();
    });
  }
  threads.clear();
  return done / std::chrono::duration<double>(Clock::now() - start).count();
}

Job callerOf(const std::string& address, const v1::RenderRequest& request) {
  return [&request, stub = std::shared_ptr(v1::Karat::NewStub(test::connectAlone(address)))] {
    grpc::ClientContext call;
    v1::RenderReply reply;
    const grpc::Status status = stub->Render(&call, request, &reply);
    if (!status.ok() || reply.png().empty() || !reply.has_scan())
      fail(ErrorCode::Fault, "a call failed: {}", status.error_message());
  };
}

void compareThumbnailRates(const std::vector<std::string>& serveFlags) {
  const test::TestServer server(serveFlags);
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

}  // namespace
}  // namespace karat::bench

int main(int argc, char** argv) try {
  karat::bench::compareThumbnailRates({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
