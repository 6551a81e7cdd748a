// png_bench [benchmark flags] [IMAGE...]: pixels in memory <-> PNG bytes, beside Blend2D's level 1.
//
// Without images it takes the frames of the five workloads. Cases are named picture/work/threads.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <deque>
#include <set>

#include "kernel/base/parallel.h"
#include "kernel/cpu/cpu_lane.h"
#include "kernel/image/encode.h"
#include "kernel/image/png_file.h"
#include "kernel/scene/lower.h"
#include "tests/support/scenes.h"

#ifdef KARAT_HAS_BLEND2D
#include "tests/bench/blend2d_png.h"
#endif

namespace karat::bench {
namespace {

// `work` returns the PNG's size.
template <typename Work>
void addPngCase(const std::string& name, int threads, Work work) {
  benchmark::RegisterBenchmark(fmt::format("{}/{}", name, threads).c_str(),
                               [threads, work](benchmark::State& state) {
                                 Workers(threads).run([&] {
                                   state.counters["bytes"] = work();
                                   while (state.KeepRunning()) work();
                                 });
                               })
      ->Unit(benchmark::kMillisecond)
      ->UseRealTime();
}

#ifdef KARAT_HAS_BLEND2D
// Blend2D too stores an opaque frame as RGB. It holds any other premultiplied.
void addBlend2dCase(const std::string& name, const Frame& frame) {
  const bool opaque = parsePng(encodePng(frame.view())).colourType == PngColourType::Rgb;
  BLImage image(static_cast<int>(frame.width), static_cast<int>(frame.height),
                opaque ? BL_FORMAT_XRGB32 : BL_FORMAT_PRGB32);
  BLImageData data;
  image.make_mutable(&data);
  for (uint32_t y = 0; y < frame.height; ++y) {
    uint8_t* row = static_cast<uint8_t*>(data.pixel_data) + y * data.stride;
    for (size_t at = 0; at < frame.rowBytes(); at += 4) {
      const uint8_t* pixel = frame.row(y) + at;
      for (size_t channel = 0; channel < 3; ++channel)
        row[at + 2 - channel] = (pixel[channel] * pixel[3] + 127) / 255;
      row[at + 3] = pixel[3];
    }
  }
  addPngCase(name + "/blend2d_encode", 1, [image] { return encodeWithBlend2d(image); });
}
#endif

void addPngCases(const std::string& name, const Frame& frame) {
  for (const int threads : std::set{1, threadCount()}) {
    addPngCase(name + "/encode", threads, [&frame] { return encodePng(frame.view()).size(); });
  }
  addPngCase(name + "/decode", 1, [png = encodePng(frame.view())] {
    benchmark::DoNotOptimize(decodeRgba8(ImageSource::bytes(png, "the PNG")));
    return png.size();
  });
#ifdef KARAT_HAS_BLEND2D
  addBlend2dCase(name, frame);
#endif
}

}  // namespace
}  // namespace karat::bench

int main(int argc, char** argv) try {
  using namespace karat;
  benchmark::Initialize(&argc, argv);
  std::deque<Frame> frames;
  for (const std::filesystem::path file : std::span(argv + 1, argv + argc)) {
    bench::addPngCases(file.stem(), frames.emplace_back(decodeRgba8(ImageSource::file(file))));
  }
  if (frames.empty()) {
    for (const std::string& name : test::workloadNames()) {
      bench::addPngCases(name, frames.emplace_back(CpuLane().draw(lower(test::workload(name, 1), {}))));
    }
  }
  benchmark::RunSpecifiedBenchmarks();
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
