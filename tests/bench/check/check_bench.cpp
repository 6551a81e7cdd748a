// Times `karat check` as a whole process, reports included, on a matrix of thumbnails that all differ.
#include <benchmark/benchmark.h>

#include <optional>

#include "kernel/base/error.h"
#include "kernel/base/file.h"
#include "kernel/message/write.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"

namespace karat::bench {
namespace {

class ThumbnailSuite {
 public:
  explicit ThumbnailSuite(int64_t cases) : cases_(cases) {
    std::filesystem::create_directory(folder_ / "scenes");
    writeFile(folder_ / "matrix.json", R"({"cases": [{"glob": "scenes/*.json"}]})");
    writeScenes(0);
    check(1, "");
    run(0, {"approve", "--all"});
  }

  void writeScenes(uint64_t firstSeed) const {
    for (int64_t i = 0; i < cases_; ++i) {
      writeMessageFile(folder_ / fmt::format("scenes/{}.json", i), test::workload("thumb", firstSeed + i));
    }
  }

  void check(int exitCode, const std::string& server) const {
    run(exitCode, {"check", "matrix.json", "--goldens", "goldens", "--server", server});
  }

 private:
  void run(int exitCode, std::vector<std::string> arguments) const {
    const test::ProgramResult result = test::runKarat(std::move(arguments), {folder_.path()});
    if (result.exitCode != exitCode) fail(ErrorCode::Fault, "exit code {}: {}", result.exitCode, result.err);
  }

  int64_t cases_;
  test::ScratchFolder folder_;
};

enum class Scenario { Green, GreenOnServer, AllRed };

void checkThumbnails(benchmark::State& state, Scenario scenario) {
  const ThumbnailSuite suite(state.range());
  std::optional<test::TestServer> server;
  if (scenario == Scenario::GreenOnServer) server.emplace();
  if (scenario == Scenario::AllRed) suite.writeScenes(1);
  for ([[maybe_unused]] auto iteration : state) {
    suite.check(scenario == Scenario::AllRed ? 1 : 0, server ? server->address() : "");
  }
  state.counters["per_case"] = {static_cast<double>(state.range()),
                                benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

void wholeRuns(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(1000)->Iterations(3)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(checkThumbnails, green, Scenario::Green)->Apply(wholeRuns)->Arg(10'000);
BENCHMARK_CAPTURE(checkThumbnails, green_on_server, Scenario::GreenOnServer)->Apply(wholeRuns);
BENCHMARK_CAPTURE(checkThumbnails, all_red, Scenario::AllRed)->Apply(wholeRuns);

}  // namespace
}  // namespace karat::bench
