// The first pass draws distance fields, the next two filter them, and the last uses both results as paints.
#include "kernel/gpu/admission.h"

#include <random>
#include <vector>

#include "kernel/draw/shape_maker.h"
#include "kernel/draw/shape_sink.h"
#include "kernel/gpu/dispatch.h"
#include "kernel/pixel/cell_record.h"
#include "kernel/pixel/paint_record.h"

namespace karat {
namespace {

constexpr uint32_t kProbeWidth = 96;
constexpr uint32_t kProbeHeight = 64;

class ProbeBuilder {
 public:
  DrawList build() && {
    const Target floats{kProbeWidth, kProbeHeight, TargetFormat::Float};
    const Target half{kProbeWidth, kProbeHeight / 2, TargetFormat::Float};
    list_.targets = {floats, half, half, {kProbeWidth, kProbeHeight}};
    sink_.clipTo(frame_, frame_);

    addDistanceFields();
    const uint32_t plainEnd = shapeCount();
    addPaintsAndLayers();
    addCells();
    const std::array weights{0.11f, 0.23f, 0.31f, 0.22f, 0.13f};
    const uint32_t address = sink_.side().write<float>(weights);
    list_.passes = {{.target = 0, .background = 0x20406020, .shapes = {0, plainEnd}, .plain = true},
                    {.target = 1, .inputs = {0}, .filter = Filter{true, -2, 2, weights.size(), address}},
                    {.target = 2, .inputs = {1}, .filter = Filter{false, -2, 1, weights.size(), address}},
                    {.target = 3, .shapes = {plainEnd, shapeCount()}, .layers = 2, .inputs = {0, 2}}};

    list_.shapes = Buffer<Shape>(shapeCount());
    std::ranges::copy(sink_.shapes(), list_.shapes.begin());
    list_.ladders = probeLadders();
    return std::move(list_);
  }

 private:
  uint32_t shapeCount() const { return static_cast<uint32_t>(sink_.shapes().size()); }
  double upTo(double most) { return most * static_cast<double>(random_() % 65536) / 65536; }
  Point somewhere() { return {upTo(kProbeWidth), upTo(kProbeHeight)}; }
  uint32_t colour() { return static_cast<uint32_t>(random_() << 8 | 0x60); }

  // More than one round's worth in one cell, so that pixels are carried between dispatches.
  void addCrowd(uint32_t count) {
    const Shape speck = ShapeMaker(frame_, {}, frame_).circle({10, 6}, 0.03, Band(kDefaultAa), colour());
    for (; count > 0; --count) sink_.add(speck);
  }

  void addDistanceFields() {
    addCrowd(kPlainEntriesPerRound);
    for (int turn = 0; turn < 12; ++turn) {
      ShapeMaker maker(frame_, {}, turn < 8 ? frame_ : PixelRect{11, 5, 83, 61});
      const Band band(turn % 4 == 0 ? 0 : upTo(2));
      const double far = 90'000 + upTo(turn % 3 == 0 ? 1e6 : 1e3);
      for (const Shape& shape :
           {maker.circle(somewhere(), 3 + turn, band, colour()),
            maker.ring(somewhere(), 9 + turn, 7, band, colour()),
            maker.square(somewhere(), 8.3, turn / 2.0, band, colour()),
            maker.triangle(somewhere(), 9.1, band, colour()),
            maker.roundLine({1.2, 6.0 * turn}, somewhere(), 3.3, band, colour()),
            maker.glowSegment({98.1, 6.0 * turn}, somewhere(), 9, 0),
            maker.ring(somewhere() + Point{0.6, 0.8} * far, far + 1, far - 1, band, colour()),
            maker.circle(somewhere() - Point{0.8, 0.6} * far, far, band, colour() ^ 0x68)}) {
        sink_.add(shape);
      }
    }
  }

  Brush brushOf(const PaintRecord& record) {
    return {colour() & 0xffffff00, 0.9f, sink_.side().write<PaintRecord>({&record, 1})};
  }

  PaintRecord somePaint(uint kind, uint turn) {
    const std::array<RampPiece, 2> ramp{
        {{.base = {9, 200, 90, 0.4f}},
         {.start = 0.1f, .base = {250, 30, 7, 1}, .slope = {-9, 7, 5, -0.01f}}}};
    PaintRecord record{.kind = kind,
                       .flags = 1 + turn % 2,
                       .data = sink_.side().write<RampPiece>(ramp),
                       .width = 2,
                       .paintFromCanvas = {0.11f, 0.02f, -0.03f, 0.09f, -3.3f, -2.1f},
                       .values = {1, 0.3f, 0.6f, 1.5625f}};
    if (kind == kBlurredRect) record.values[1] = 2;
    if (kind == kImage || kind == kTarget) {
      record = {.kind = kind,
                .flags = turn % 32,
                .data = kind == kImage ? record.data : 1,
                .width = 4,
                .height = 6,
                .paintFromCanvas = {0.31f, 0.02f, -0.03f, 0.29f, -3.3f, -2.1f},
                .values = {1 / 4.0f, 1 / 6.0f}};
    }
    return record;
  }

  void addMarker(uint style, const PixelRect& bounds) {
    Shape marker{.alpha = 0.8f, .style = style};
    setBounds(marker, bounds);
    sink_.add(marker);
  }

  void addPaintsAndLayers() {
    for (const uint input : {1, 0}) {
      const uint height = list_.targets[2 * input].height;
      sink_.addSolid(brushOf({.kind = kTarget,
                              .flags = kPad,
                              .data = input,
                              .width = kProbeWidth,
                              .height = height,
                              .paintFromCanvas = {1, 0, 0, 1}}),
                     frame_);
    }
    for (uint turn = 0; turn <= kAdd; ++turn) {
      const int left = static_cast<int>(turn % 3) * kTileSide;
      const int top = static_cast<int>(turn % 2) * kTileSide;
      const PixelRect tile{left, top, left + kTileSide, top + kTileSide};
      // Each takes a few blocks of its tile, so that what lies under them still shows.
      const Blocks edges = Blocks{0x0303} << 16 * (turn / 6) << 3;
      addMarker(kPushLayer, tile);
      if (turn == 0) addCrowd(kRichEntriesPerRound);
      uint8_t* coverage = sink_.addTile(brushOf(somePaint(turn % 7, turn)), left, top, edges >> 2, edges);
      std::generate_n(coverage, kBlockPixels * std::popcount(edges),
                      [&] { return static_cast<uint8_t>(random_()); });
      addMarker(kPushLayer, tile);
      sink_.addSolid(Brush::solid(colour() | 0xc0c0c0c0), tile);
      addMarker(kMaskLayer | turn % 8 << 8, tile);
      addMarker(kBlendLayer | turn << 8, tile);
    }
  }

  // Two rows of two cells, on the canvas's own pixels and then turned.
  void addCells() {
    constexpr uint kSide = 5;
    std::array<uint, 14 * kSide> texels{};
    for (uint& texel : texels) texel = static_cast<uint>(random_() * 3);
    std::vector<uint> words;
    for (const uint step : {1, 2}) {
      for (uint pixel = 0; pixel < 2 * kSide; ++pixel)
        words.push_back(pixel / kSide * step | pixel % kSide << kCellNumberBits);
    }
    for (uint cell = 0; cell < 4; ++cell)
      words.insert(words.end(), {4 * kSide + cell, kSide | kColouredTile, colour(), colour()});

    PaintRecord record{.kind = kCells,
                       .flags = kClear,
                       .data = sink_.side().write<uint>(words),
                       .width = 2 * kSide,
                       .height = 2 * kSide,
                       .paintFromCanvas = {1, 0, 0, 1, -83, -51},
                       .values = {0.1f, 0.1f, addressAsFloat(sink_.side().write<uint>(texels))}};
    sink_.addSolid({0, 1, brushOf(record).paint}, {83, 51, 93, 61});
    record.flags |= kBilinear;
    std::ranges::copy(std::array{0.71f, 0.13f, -0.13f, 0.71f, 6.1f, -35.3f}, record.paintFromCanvas);
    sink_.addSolid({0, 1, brushOf(record).paint}, {0, 46, 18, 64});
  }

  PixelRect frame_{0, 0, kProbeWidth, kProbeHeight};
  std::minstd_rand random_;
  DrawList list_;
  ShapeSink sink_{*list_.side};
};

}  // namespace

Buffer<GlowLadder> probeLadders() {
  Buffer<GlowLadder> ladders(1);
  for (int i = 0; i < kGlowPassCount; ++i)
    ladders[0].passes[i] = {9.0f - 1.7f * i, 0.11f * (i + 1), 0.13f, 40.0f * i, 211.0f, 238.0f};
  return ladders;
}

DrawList admissionProbe() { return ProbeBuilder().build(); }

}  // namespace karat
