// cells_bench [benchmark flags]: a full terminal screen at 1080p, beside a full-frame image and beside
// Cairo's cached glyphs; then larger screens, sprites, particles, transitions and the ANSI reader. All but
// the GPU's take one thread.
#include <benchmark/benchmark.h>
#include <cairo.h>
#include <fmt/core.h>

#include "kernel/asset/scene_assets.h"
#include "kernel/base/parallel.h"
#include "kernel/base/simd.h"
#include "kernel/cells/ansi_writer.h"
#include "kernel/cpu/cpu_lane.h"
#include "kernel/gpu/gpu_lane.h"
#include "kernel/image/encode.h"
#include "kernel/import/import.h"
#include "kernel/scene/cells/terminal_grid.h"
#include "kernel/scene/lower.h"
#include "tests/kernel/cells/random_cells.h"
#include "tests/support/cairo_paths.h"

namespace karat::bench {
namespace {

template <typename Run>
void addTimed(const std::string& name, Run run) {
  benchmark::RegisterBenchmark(name.c_str(), run)->Unit(benchmark::kMillisecond)->UseRealTime();
}

// Images stay decoded and tiles stay painted from one frame to the next, unless it is `cold`.
void addScene(const std::string& name, const v1::Scene& scene, Renderer& lane, double scale = 1,
              bool cold = false) {
  addTimed(name, [=, &lane](benchmark::State& state) {
    v1::View view;
    view.set_scale(scale);
    view.set_time(2);
    SceneAssets assets(scene);
    Workers(1).run([&] {
      const auto draw = [&] {
        if (cold) assets.startAfresh();
        benchmark::DoNotOptimize(lane.draw(lower(scene, view, assets)));
      };
      draw();
      while (state.KeepRunning()) draw();
    });
  });
}

// As a terminal built on Cairo draws: a rectangle and one call of cairo_show_glyphs for each run of a style.
class CairoTerminal {
 public:
  explicit CairoTerminal(const CellGrid& grid) {
    cairo_t* const cairo = context_.get();
    cairo_set_font_size(cairo, 13.3);
    for (const cairo_font_weight_t weight : {CAIRO_FONT_WEIGHT_NORMAL, CAIRO_FONT_WEIGHT_BOLD}) {
      cairo_select_font_face(cairo, "DejaVu Sans Mono", CAIRO_FONT_SLANT_NORMAL, weight);
      fonts_.emplace_back(cairo_scaled_font_reference(cairo_get_scaled_font(cairo)),
                          cairo_scaled_font_destroy);
    }
    for (uint32_t y = 0; y < grid.rows(); ++y) {
      for (uint32_t x = 0; x < grid.columns(); ++x) {
        const Cell& cell = grid.row(y)[x];
        if (x == 0 || cell.showing({}) != runs_.back().style) runs_.push_back({cell.showing({})});
        const auto character = static_cast<char>(cell.symbol.code());
        cairo_glyph_t* glyphs = &runs_.back().glyphs.emplace_back();
        int count = 1;
        cairo_scaled_font_text_to_glyphs(fontOf(cell), 8.0 * x, 16.0 * y + 13, &character, 1, &glyphs, &count,
                                         nullptr, nullptr, nullptr);
      }
    }
  }

  void draw() {
    cairo_t* const cairo = context_.get();
    test::setCairoColour(cairo, 0xff);
    cairo_paint(cairo);
    for (const Run& run : runs_) {
      const auto count = static_cast<int>(run.glyphs.size());
      if (!run.style.bg.isReset()) {
        test::setCairoColour(cairo, colourOfIndex(run.style.bg.index()));
        cairo_rectangle(cairo, run.glyphs[0].x, run.glyphs[0].y - 13, 8 * count, 16);
        cairo_fill(cairo);
      }
      test::setCairoColour(cairo, colourOfIndex(run.style.fg.index()));
      cairo_set_scaled_font(cairo, fontOf(run.style));
      cairo_show_glyphs(cairo, run.glyphs.data(), count);
    }
    cairo_surface_flush(surface_.get());
  }

  const uint8_t* pixels() const { return cairo_image_surface_get_data(surface_.get()); }

 private:
  struct Run {
    Cell style;
    std::vector<cairo_glyph_t> glyphs;
  };

  cairo_scaled_font_t* fontOf(const Cell& cell) const { return fonts_[cell.modifiers & kBold].get(); }

  std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface_{
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1920, 1080), cairo_surface_destroy};
  std::unique_ptr<cairo_t, void (*)(cairo_t*)> context_{cairo_create(surface_.get()), cairo_destroy};
  std::vector<std::unique_ptr<cairo_scaled_font_t, void (*)(cairo_scaled_font_t*)>> fonts_;
  std::vector<Run> runs_;
};

// A peer that had not found its font would be quick. Green lies at the same place in both layouts.
void requireAlike(const uint8_t* cairo, const Frame& own) {
  double difference = 0;
  for (size_t green = 1; green < own.pixels.size(); green += 4)
    difference += std::abs(cairo[green] - own.pixels[green]);
  const double mean = difference / own.width / own.height;
  benchmark::AddCustomContext("mean difference from Cairo", fmt::format("{:.1f} levels", mean));
  if (mean > 10)
    throw std::runtime_error(fmt::format("Cairo's screen differs by {:.1f} levels a pixel", mean));
}

v1::Scene spriteCrowd(int count) {
  test::Dice dice(1);
  v1::Scene scene = test::sceneOf(1920, 1080, "#000000", R"({"cells": {"unit": [16]}})");
  v1::Cells::Layer& layer = *scene.mutable_layers(0)->mutable_items(0)->mutable_cells()->add_layers();
  for (int i = 0; i < count; ++i) {
    v1::Sprite& sprite = *layer.add_sprites();
    sprite.set_x(dice.below(1920));
    sprite.set_y(dice.below(1080));
    for (const char* row : {"╭╮", "╰╯"}) sprite.mutable_buffer()->add_text(row);
  }
  return scene;
}

v1::Scene fountain(int count) {
  return test::sceneOf(1920, 1080, "#000000",
                       fmt::format(R"({{"particles": {{"x": 960, "y": 1000, "emissionRate": {},
      "spread": 1.5, "speed": [300, 1400], "gravity": [700], "size": [5, 1], "color": ["gold", "#f000"]}}}})",
                                   count));
}

v1::Scene transitionBetween(const v1::Scene& first, const v1::Scene& second,
                            v1::Textures::Transition::Kind kind) {
  v1::Scene scene =
      test::sceneOf(1920, 1080, "#000000", R"({"textures": {"textures": [{"name": "a"}, {"name": "b"},
      {"transition": {"from": "a", "to": "b", "progress": 0.4}}]}})");
  v1::Textures& textures = *scene.mutable_layers(0)->mutable_items(0)->mutable_textures();
  *textures.mutable_textures(0)->mutable_group()->mutable_items() = first.layers(0).items();
  *textures.mutable_textures(1)->mutable_group()->mutable_items() = second.layers(0).items();
  textures.mutable_textures(2)->mutable_transition()->set_kind(kind);
  return scene;
}

void runCellCases() {
  if (const char* cap = std::getenv("KARAT_SIMD")) capInstructionSet(cap);
  benchmark::AddCustomContext("instruction set", currentInstructionSet());
  const v1::Scene screen = test::fullTerminalScene(1);
  SceneAssets assets(screen);
  Graphemes graphemes;
  const CellGrid grid = terminalGridOf(screen, 0, assets, graphemes);
  v1::Scene blit = importScene("screen.png", encodeImage(test::drawOnCpu(screen).view(), "screen.png"));
  blit.set_background("#000000");

  CpuLane cpu;
  addScene("screen/cpu", screen, cpu);
  addScene("screen/blit", blit, cpu);
  CairoTerminal cairo(grid);
  cairo.draw();
  requireAlike(cairo.pixels(), test::drawOnCpu(screen));
  addTimed("screen/cairo", [&](benchmark::State& state) {
    while (state.KeepRunning()) cairo.draw();
  });
  // Anything more in the scene takes the screen off the CPU lane's shortest way.
  v1::Scene marked = screen;
  marked.MergeFrom(
      test::sceneOf(0, 0, "", R"({"quads": {"centers": [9, 9], "radius": [4], "color": ["red"]}})"));
  addScene("screen/marked", marked, cpu);
  addScene("screen/cold", screen, cpu, 1, true);
  addScene("screen/uneven", screen, cpu, 0.997);
  addScene("screen/tenfold", screen, cpu, 3.25);
  const GpuLane gpu = openGpuLane({});
  if (gpu.renderer) addScene("screen/gpu", screen, *gpu.renderer);

  for (const int count : {1000, 10'000}) addScene(fmt::format("sprites/{}", count), spriteCrowd(count), cpu);
  for (const int count : {10'000, 100'000})
    addScene(fmt::format("particles/{}", count), fountain(count), cpu);
  for (const auto kind : {v1::Textures::Transition::HEART, v1::Textures::Transition::DISPERSION}) {
    const v1::Scene scene = transitionBetween(screen, test::fullTerminalScene(2), kind);
    const std::string& name = v1::Textures::Transition::Kind_Name(kind);
    addScene(fmt::format("transition/{}/cpu", name), scene, cpu);
    if (gpu.renderer) addScene(fmt::format("transition/{}/gpu", name), scene, *gpu.renderer);
  }
  for (const int screens : {1, 10}) {
    addTimed(fmt::format("ansi/{}", screens), [&, screens](benchmark::State& state) {
      std::string text;
      for (int i = 0; i < screens; ++i) text += AnsiWriter().write(grid, graphemes);
      while (state.KeepRunning()) benchmark::DoNotOptimize(importScene("screen.ans", text));
    });
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace karat::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  karat::bench::runCellCases();
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
