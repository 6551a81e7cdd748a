#include <cairo.h>

#include <numbers>

#include "tests/bench/render/peer.h"

namespace karat::bench {
namespace {

class CairoPeer final : public Peer {
 public:
  explicit CairoPeer(const PeerScene& scene)
      : scene_(scene),
        surface_(cairo_image_surface_create(CAIRO_FORMAT_ARGB32, scene.width, scene.height),
                 cairo_surface_destroy),
        context_(cairo_create(surface_.get()), cairo_destroy) {}

  void draw() override {
    cairo_t* cairo = context_.get();
    cairo_set_operator(cairo, CAIRO_OPERATOR_SOURCE);
    setColour(scene_.background);
    cairo_paint(cairo);
    cairo_set_operator(cairo, CAIRO_OPERATOR_OVER);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);

    using enum PeerCall::Kind;
    for (const PeerCall& call : scene_.calls) {
      setColour(call.rgba);
      if (call.kind == Disc || call.kind == Ring) {
        cairo_arc(cairo, call.points[0], call.points[1], call.radius, 0, 2 * std::numbers::pi);
      } else {
        for (size_t i = 0; i < call.points.size(); i += 2)
          cairo_line_to(cairo, call.points[i], call.points[i + 1]);
      }
      if (call.kind == Disc) {
        cairo_fill(cairo);
      } else {
        cairo_set_line_cap(cairo, call.kind == RoundStroke ? CAIRO_LINE_CAP_ROUND : CAIRO_LINE_CAP_BUTT);
        cairo_set_line_width(cairo, call.width);
        cairo_stroke(cairo);
      }
    }
    cairo_surface_flush(surface_.get());
  }

 private:
  void setColour(uint32_t rgba) {
    const auto channel = [&](int shift) { return (rgba >> shift & 255) / 255.0; };
    cairo_set_source_rgba(context_.get(), channel(24), channel(16), channel(8), channel(0));
  }

  const PeerScene& scene_;
  std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface_;
  std::unique_ptr<cairo_t, void (*)(cairo_t*)> context_;
};

}  // namespace

std::unique_ptr<Peer> makeCairoPeer(const PeerScene& scene) { return std::make_unique<CairoPeer>(scene); }

}  // namespace karat::bench
