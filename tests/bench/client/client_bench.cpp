// Times the C++ client from begin() to a Frame with its scan: in process, or on the server at KARAT_SERVER.
#include <benchmark/benchmark.h>
#include <karat/karat.h>

#include <random>

namespace {

void presentMarkers(benchmark::State& state) {
  const auto width = static_cast<uint32_t>(state.range(1));
  const auto height = static_cast<uint32_t>(state.range(2));
  std::vector<karat::Quad> quads(state.range(0));
  std::mt19937 random(quads.size());
  std::uniform_real_distribution<double> unit;
  for (karat::Quad& quad : quads)
    quad = {unit(random) * width, unit(random) * height, 1 + 2 * unit(random),
            static_cast<karat::Rgba>(random())};

  const auto renderer = karat::make_renderer();
  while (state.KeepRunning()) {
    renderer->begin(width, height, 0x000000ff).push_quads(quads);
    benchmark::DoNotOptimize(renderer->present());
  }
}

BENCHMARK(presentMarkers)
    ->Args({500, 256, 256})
    ->Args({100'000, 1920, 1080})
    ->Args({1'000'000, 1920, 1080})
    ->Unit(benchmark::kMillisecond)
    ->UseRealTime();

}  // namespace
