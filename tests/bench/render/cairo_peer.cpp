#include <cairo.h>

#include <numbers>

#include "tests/bench/render/peer.h"
#include "tests/support/cairo_paths.h"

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
    test::setCairoColour(cairo, scene_.background);
    cairo_paint(cairo);
    cairo_set_operator(cairo, CAIRO_OPERATOR_OVER);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);

    using enum PeerCall::Kind;
    for (const PeerCall& call : scene_.calls) {
      if (call.kind == Path) {
        test::drawWithCairo(cairo, *call.path);
        continue;
      }
      test::setCairoColour(cairo, call.rgba);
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
    for (const PeerTextLine& line : scene_.lines) {
      test::setCairoColour(cairo, line.rgba);
      cairo_select_font_face(cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
      cairo_set_font_size(cairo, line.size);
      cairo_move_to(cairo, line.x, line.y);
      // As outlines, like the others. Cairo's own text is cached bitmaps at whole pixels.
      cairo_text_path(cairo, line.text.c_str());
      cairo_fill(cairo);
    }
    cairo_surface_flush(surface_.get());
  }

 private:
  const PeerScene& scene_;
  std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface_;
  std::unique_ptr<cairo_t, void (*)(cairo_t*)> context_;
};

}  // namespace

std::unique_ptr<Peer> makeCairoPeer(const PeerScene& scene) { return std::make_unique<CairoPeer>(scene); }

}  // namespace karat::bench
