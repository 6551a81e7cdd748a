#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "kernel/base/error.h"
#include "tests/support/dice.h"
#include "tests/support/scenes.h"

namespace karat::test {
namespace {

struct Span {
  double low;
  double high;
};

class WorkloadBuilder {
 public:
  WorkloadBuilder(uint64_t seed, uint32_t width, uint32_t height) : dice_(seed) {
    scene_.set_width(width);
    scene_.set_height(height);
    scene_.set_background("#0c0e16");
    scene_.add_layers();
  }

  WorkloadBuilder& lines(int count, Span length, Span width, uint32_t alpha) {
    v1::Lines& lines = *addItem().mutable_lines();
    for (int i = 0; i < count; ++i) {
      addSegment(*lines.mutable_points(), length);
      lines.add_width(within(width));
      lines.add_rgba(brightColour(alpha));
    }
    return *this;
  }

  WorkloadBuilder& circles(int count, Span radius, uint32_t alpha) {
    v1::Quads& quads = *addItem().mutable_quads();
    for (int i = 0; i < count; ++i) {
      quads.add_centers(dice_.between(0, scene_.width()));
      quads.add_centers(dice_.between(0, scene_.height()));
      quads.add_radius(within(radius));
      quads.add_rgba(brightColour(alpha));
    }
    return *this;
  }

  WorkloadBuilder& glowStrokes(int count, Span length) {
    for (int i = 0; i < count; ++i) {
      v1::GlowStroke& stroke = *addItem().mutable_glow_stroke();
      addSegment(*stroke.mutable_points(), length);
      stroke.set_width(2);
      stroke.set_color(fmt::format("#{:08x}", brightColour(255)));
      stroke.set_ground(v1::GlowStroke::DARK);
    }
    return *this;
  }

  v1::Scene build() { return std::move(scene_); }

 private:
  v1::Item& addItem() { return *scene_.mutable_layers(0)->add_items(); }
  double within(Span span) { return dice_.between(span.low, span.high); }

  uint32_t brightColour(uint32_t alpha) {
    uint32_t rgb = 0;
    for (int channel = 0; channel < 3; ++channel) rgb = rgb << 8 | (40 + dice_.below(216));
    return rgb << 8 | alpha;
  }

  void addSegment(google::protobuf::RepeatedField<double>& points, Span length) {
    const double x = dice_.between(0, scene_.width());
    const double y = dice_.between(0, scene_.height());
    const double half = within(length) / 2;
    const double angle = dice_.between(0, 2 * std::numbers::pi);
    for (const double reach : {-half, half}) {
      points.Add(x + reach * std::cos(angle));
      points.Add(y + reach * std::sin(angle));
    }
  }

  Dice dice_;
  v1::Scene scene_;
};

}  // namespace

std::vector<std::string> workloadNames() { return {"thumb", "graph", "glow", "scatter", "blobs"}; }

v1::Scene workload(const std::string& name, uint64_t seed) {
  if (name == "thumb")
    return WorkloadBuilder(seed, 256, 256)
        .lines(300, {10, 80}, {1, 2}, 160)
        .circles(200, {2, 6}, 230)
        .build();
  if (name == "blobs") return WorkloadBuilder(seed, 3840, 2160).circles(2'000, {20, 200}, 128).build();
  WorkloadBuilder fullHd(seed, 1920, 1080);
  if (name == "graph")
    return fullHd.lines(20'000, {20, 200}, {1, 2.5}, 120).circles(10'000, {2, 8}, 230).build();
  if (name == "glow") return fullHd.glowStrokes(500, {100, 600}).build();
  if (name == "scatter") return fullHd.circles(1'000'000, {1, 3}, 100).build();
  fail(ErrorCode::BadInput, "there is no workload named {}", name);
}

}  // namespace karat::test
