// render_bench [benchmark flags] [SCENE...]: a parsed scene -> pixels in host memory, on each lane and peer.
//
// Without scenes it draws the workloads, and the sample scenes with and without post chains if
// KARAT_TEST_DATA is set. Cases are named scene/renderer/threads.
// render_bench --write FOLDER saves those scenes instead, for the other benchmarks.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cstdlib>
#include <deque>
#include <set>

#include "kernel/base/file.h"
#include "kernel/base/parallel.h"
#include "kernel/base/simd.h"
#include "kernel/cpu/cpu_lane.h"
#include "kernel/gpu/gpu_lane.h"
#include "kernel/message/read.h"
#include "kernel/scene/lower.h"
#include "tests/bench/render/odd_workloads.h"
#include "tests/bench/render/peer.h"
#include "tests/bench/render/vector_workloads.h"
#include "tests/support/scenes.h"

namespace karat::bench {
namespace {

struct Subject {
  Subject(std::string itsName, v1::Scene itsScene) : name(std::move(itsName)), scene(std::move(itsScene)) {
    if (scene.post().empty() && scene.cameras().empty()) forPeers.emplace(scene);
  }

  std::string name;
  v1::Scene scene;
  std::optional<PeerScene> forPeers;
};

std::deque<Subject> loadSubjects(const std::vector<std::filesystem::path>& files) {
  std::deque<Subject> subjects;
  const auto add = [&](NamedScenes&& scenes) {
    for (auto& [name, scene] : scenes) subjects.emplace_back(name, std::move(scene));
  };
  for (const std::filesystem::path& file : files) subjects.emplace_back(file.stem(), loadScene(file));
  if (!files.empty()) return subjects;

  for (const std::string& name : test::workloadNames()) subjects.emplace_back(name, test::workload(name, 1));
  add(vectorWorkloads(1));
  add(cityWorkloads(1));
  add(oddWorkloads(77));
  if (const char* data = std::getenv("KARAT_TEST_DATA")) {
    for (const auto& entry : std::filesystem::directory_iterator(std::filesystem::path(data) / "scenes")) {
      if (!isMessageFile(entry.path())) continue;
      const Subject& sample = subjects.emplace_back(entry.path().stem(), loadScene(entry.path()));
      add(postProcessed(sample.name, sample.scene));
    }
  }
  return subjects;
}

template <typename Run>
void addCase(const Subject& subject, const std::string& renderer, int threads, Run run) {
  benchmark::RegisterBenchmark(fmt::format("{}/{}/{}", subject.name, renderer, threads).c_str(), run)
      ->Unit(benchmark::kMillisecond)
      ->UseRealTime();
}

void addLane(const Subject& subject, const std::string& name, Renderer& lane, Workers& workers) {
  addCase(subject, name, workers.count(), [&subject, &lane, &workers](benchmark::State& state) {
    workers.run([&] {
      const auto draw = [&] { benchmark::DoNotOptimize(lane.draw(lower(subject.scene, {}))); };
      draw();
      while (state.KeepRunning()) draw();
    });
  });
}

template <typename Make>
void addPeer(const Subject& subject, const std::string& name, int threads, Make make) {
  addCase(subject, name, threads, [make](benchmark::State& state) {
    const std::unique_ptr<Peer> peer = make();
    peer->draw();
    while (state.KeepRunning()) peer->draw();
  });
}

void writeWorkloads(const std::filesystem::path& folder) {
  for (const Subject& subject : loadSubjects({}))
    writeFile(folder / (subject.name + ".pb"), subject.scene.SerializeAsString());
}

void runAll(const std::vector<std::filesystem::path>& files) {
  if (const char* cap = std::getenv("KARAT_SIMD")) capInstructionSet(cap);
  benchmark::AddCustomContext("instruction set", currentInstructionSet());
  const GpuLane gpu = openGpuLane({});
  benchmark::AddCustomContext("gpu", gpu.renderer ? gpu.probe.deviceName : "none: " + gpu.probe.detail);

  CpuLane cpu;
  std::deque<Workers> teams;
  for (const int threads : std::set{1, std::min(2, threadCount()), threadCount()})
    teams.emplace_back(threads);
  const std::deque<Subject> subjects = loadSubjects(files);
  for (const Subject& subject : subjects) {
    if (subject.forPeers) addPeer(subject, "cairo", 1, [&] { return makeCairoPeer(*subject.forPeers); });
    for (Workers& workers : teams) {
      addLane(subject, "cpu", cpu, workers);
#ifdef KARAT_HAS_BLEND2D
      if (subject.forPeers)
        addPeer(subject, "blend2d", workers.count(),
                [&] { return makeBlend2dPeer(*subject.forPeers, workers.count()); });
#endif
    }
    if (gpu.renderer) addLane(subject, "gpu", *gpu.renderer, teams.back());
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace karat::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc == 3 && argv[1] == std::string_view("--write")) {
    karat::bench::writeWorkloads(argv[2]);
    return 0;
  }
  karat::bench::runAll({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
