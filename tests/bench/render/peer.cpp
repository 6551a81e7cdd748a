#include "tests/bench/render/peer.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "kernel/base/error.h"
#include "kernel/scene/colour.h"
#include "kernel/scene/glow_rungs.h"

namespace karat::bench {
namespace {

using Kind = PeerCall::Kind;

template <typename Values>
auto at(const Values& column, int instance) {
  return column[column.size() == 1 ? 0 : instance];
}

template <typename Batch>
uint32_t rgbaAt(const Batch& batch, int instance) {
  return batch.color().empty() ? at(batch.rgba(), instance)
                               : parseCssColour(at(batch.color(), instance)).value();
}

void addCalls(const v1::Lines& lines, std::vector<PeerCall>& calls) {
  for (int i = 0; i < lines.points_size() / 4; ++i) {
    calls.push_back({lines.cap() == v1::Lines::ROUND ? Kind::RoundStroke : Kind::ButtStroke,
                     rgbaAt(lines, i),
                     {lines.points().data() + 4 * i, 4},
                     0,
                     lines.width().empty() ? 1 : at(lines.width(), i)});
  }
}

void addCalls(const v1::Quads& quads, std::vector<PeerCall>& calls) {
  const bool ring = quads.shape() == v1::Quads::RING;
  if (!ring && quads.shape() != v1::Quads::CIRCLE)
    fail(ErrorCode::BadInput, "peers draw only circles and rings");
  for (int i = 0; i < quads.centers_size() / 2; ++i) {
    const double radius = at(quads.radius(), i);
    const double thickness = ring ? radius - at(quads.inner(), i) : 0;
    calls.push_back({ring ? Kind::Ring : Kind::Disc,
                     rgbaAt(quads, i),
                     {quads.centers().data() + 2 * i, 2},
                     radius - thickness / 2,
                     thickness});
  }
}

// Five plain strokes over the same pixels. They show bands, where Karat's passes fade.
void addCalls(const v1::GlowStroke& stroke, std::vector<PeerCall>& calls) {
  const uint32_t ink = parseCssColour(stroke.color()).value();
  for (const Rung& rung : kRungs) {
    auto rgba = static_cast<uint32_t>(std::lround(rung.alpha * (ink & 255)));
    for (const int shift : {24, 16, 8}) {
      rgba |= static_cast<uint32_t>(std::lround(std::lerp(ink >> shift & 255, 255, rung.white))) << shift;
    }
    calls.push_back({Kind::RoundStroke,
                     rgba,
                     {stroke.points().data(), static_cast<size_t>(stroke.points_size())},
                     0,
                     stroke.width() * rung.widthMultiplier});
  }
}

void addLines(const v1::Text& text, std::vector<PeerTextLine>& lines) {
  if (!text.has_size() || !text.has_line_height() || !text.fill().has_rgba() || text.width() != 0)
    fail(ErrorCode::BadInput, "peers draw only plain, unwrapped text");
  std::istringstream stream(text.text());
  double y = text.y();
  for (std::string line; std::getline(stream, line); y += text.size() * text.line_height()) {
    lines.push_back({line, text.x(), y, text.size(), text.fill().rgba()});
  }
}

}  // namespace

PeerScene::PeerScene(const v1::Scene& scene)
    : width(static_cast<int>(scene.width())),
      height(static_cast<int>(scene.height())),
      background(parseCssColour(scene.background()).value_or(0)) {
  if (!std::ranges::is_sorted(scene.layers(), {}, &v1::Layer::z))
    fail(ErrorCode::BadInput, "peers need layers in order");
  for (const v1::Layer& layer : scene.layers()) {
    for (const v1::Item& item : layer.items()) {
      if (layer.has_clip() || item.has_clip()) fail(ErrorCode::BadInput, "peers draw no clips");
      if (item.has_lines()) addCalls(item.lines(), calls);
      if (item.has_quads()) addCalls(item.quads(), calls);
      if (item.has_glow_stroke()) addCalls(item.glow_stroke(), calls);
      if (item.has_path()) calls.push_back({.kind = Kind::Path, .path = &item.path()});
      if (item.has_text()) addLines(item.text(), lines);
      if (item.has_group() || item.has_image() || item.has_blurred_rect())
        fail(ErrorCode::BadInput, "peers draw no groups, images or blurs");
    }
  }
}

}  // namespace karat::bench
