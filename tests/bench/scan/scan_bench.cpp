// scan_bench [benchmark flags]: the whole scan of each workload's frame, beside the time to draw that frame,
// and of frames that are empty, full of spokes, or larger. Cases are named frame/work/threads.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cstdlib>
#include <set>

#include "kernel/base/parallel.h"
#include "kernel/base/simd.h"
#include "oracle/scan/scan.h"
#include "tests/oracle/scan/pictures.h"
#include "tests/support/scenes.h"

namespace karat::bench {
namespace {

constexpr uint32_t kGround = 0x0c0e16ff;

template <typename Work>
void addCases(const std::string& name, Work work) {
  for (const int threads : std::set{1, threadCount()}) {
    const auto run = [=](benchmark::State& state) {
      Workers(threads).run([&] {
        while (state.KeepRunning()) benchmark::DoNotOptimize(work());
      });
    };
    benchmark::RegisterBenchmark(fmt::format("{}/{}", name, threads).c_str(), run)
        ->Unit(benchmark::kMillisecond)
        ->UseRealTime();
  }
}

void addScan(const std::string& name, Frame frame, uint32_t background = kGround) {
  addCases(name + "/scan", [frame = std::make_shared<Frame>(std::move(frame)), background] {
    return scan(frame->view(), {}, background);
  });
}

void addAll() {
  for (const std::string& name : test::workloadNames()) {
    const auto draw = [scene = test::workload(name, 1)] { return test::drawOnCpu(scene); };
    addScan(name, draw());
    addCases(name + "/draw", draw);
  }
  addScan("empty", test::Picture(1920, 1080, kGround).frame());
  addScan("spokes", test::Picture(1920, 1080, kGround).starburst({900, 500, 500}).frame());
  addScan("transparent", test::Picture(1920, 1080, 0).tangle(4000).frame(), 0);
  addScan("spokes-x10", test::Picture(6072, 3415, kGround).starburst({2800, 1600, 1580}).frame());
}

}  // namespace
}  // namespace karat::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (const char* cap = std::getenv("KARAT_SIMD")) karat::capInstructionSet(cap);
  benchmark::AddCustomContext("instruction set", karat::currentInstructionSet());
  karat::bench::addAll();
  benchmark::RunSpecifiedBenchmarks();
}
