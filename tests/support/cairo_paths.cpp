#include "tests/support/cairo_paths.h"

#include "kernel/base/error.h"
#include "kernel/draw/geometry.h"
#include "kernel/scene/colour.h"

namespace karat::test {
namespace {

double shareOf(uint32_t rgba, int shift) { return (rgba >> shift & 255) / 255.0; }

void setCairoPaint(cairo_t* cairo, const v1::Paint& paint) {
  if (paint.has_rgba()) return setCairoColour(cairo, paint.rgba());
  if (paint.has_color()) return setCairoColour(cairo, parseCssColour(paint.color()).value());
  if (!paint.has_linear() && !paint.has_radial()) fail(ErrorCode::BadInput, "Cairo is not given this paint");
  const v1::LinearGradient& l = paint.linear();
  const v1::RadialGradient& r = paint.radial();
  cairo_pattern_t* const pattern =
      paint.has_linear()
          ? cairo_pattern_create_linear(l.x0(), l.y0(), l.x1(), l.y1())
          : cairo_pattern_create_radial(r.has_x0() ? r.x0() : r.x1(), r.has_y0() ? r.y0() : r.y1(), r.r0(),
                                        r.x1(), r.y1(), r.r1());
  for (const v1::Stop& stop : paint.has_linear() ? l.stops() : r.stops()) {
    const uint32_t rgba = parseCssColour(stop.color()).value();
    cairo_pattern_add_color_stop_rgba(pattern, stop.offset(), shareOf(rgba, 24), shareOf(rgba, 16),
                                      shareOf(rgba, 8), shareOf(rgba, 0));
  }
  constexpr std::array kExtends{CAIRO_EXTEND_PAD, CAIRO_EXTEND_REPEAT, CAIRO_EXTEND_REFLECT};
  cairo_pattern_set_extend(pattern, kExtends.at(paint.extend()));
  cairo_set_source(cairo, pattern);
  cairo_pattern_destroy(pattern);
}

void tracePacked(cairo_t* cairo, const v1::PackedPath& packed) {
  const double* p = packed.points().data();
  for (const int verb : packed.verbs()) {
    if (verb == v1::PackedPath::MOVE) cairo_move_to(cairo, p[0], p[1]);
    if (verb == v1::PackedPath::LINE) cairo_line_to(cairo, p[0], p[1]);
    if (verb == v1::PackedPath::CUBIC) cairo_curve_to(cairo, p[0], p[1], p[2], p[3], p[4], p[5]);
    if (verb == v1::PackedPath::CLOSE) cairo_close_path(cairo);
    if (verb == v1::PackedPath::QUAD) {
      Point from;
      cairo_get_current_point(cairo, &from.x, &from.y);
      cairo_curve_to(cairo, (from.x + 2 * p[0]) / 3, (from.y + 2 * p[1]) / 3, (p[2] + 2 * p[0]) / 3,
                     (p[3] + 2 * p[1]) / 3, p[2], p[3]);
    }
    p += std::array{2, 2, 4, 6, 0}.at(verb);
  }
}

void traceOutline(cairo_t* cairo, const v1::Path& path) {
  cairo_new_path(cairo);
  if (path.has_packed()) {
    tracePacked(cairo, path.packed());
  } else if (path.has_polygon()) {
    const auto& p = path.polygon().points();
    for (int i = 0; i < p.size(); i += 2) cairo_line_to(cairo, p[i], p[i + 1]);
    cairo_close_path(cairo);
  } else if (path.has_cubics()) {
    const auto& p = path.cubics().points();
    cairo_move_to(cairo, p[0], p[1]);
    for (int i = 2; i < p.size(); i += 6)
      cairo_curve_to(cairo, p[i], p[i + 1], p[i + 2], p[i + 3], p[i + 4], p[i + 5]);
  } else if (path.has_ellipse()) {
    const v1::Ellipse& ellipse = path.ellipse();
    cairo_save(cairo);
    cairo_translate(cairo, ellipse.cx(), ellipse.cy());
    cairo_scale(cairo, ellipse.rx(), ellipse.has_ry() ? ellipse.ry() : ellipse.rx());
    cairo_arc(cairo, 0, 0, 1, 0, 2 * kPi);
    cairo_close_path(cairo);
    cairo_restore(cairo);
  } else {
    fail(ErrorCode::BadInput, "Cairo is not given this kind of outline");
  }
}

}  // namespace

void setCairoColour(cairo_t* cairo, uint32_t rgba) {
  cairo_set_source_rgba(cairo, shareOf(rgba, 24), shareOf(rgba, 16), shareOf(rgba, 8), shareOf(rgba, 0));
}

void drawWithCairo(cairo_t* cairo, const v1::Path& path) {
  cairo_save(cairo);
  traceOutline(cairo, path);
  if (path.has_fill()) {
    setCairoPaint(cairo, path.fill());
    cairo_set_fill_rule(
        cairo, path.fill_rule() == v1::Path::EVEN_ODD ? CAIRO_FILL_RULE_EVEN_ODD : CAIRO_FILL_RULE_WINDING);
    cairo_fill_preserve(cairo);
  }
  if (path.has_stroke()) {
    constexpr std::array kCaps{CAIRO_LINE_CAP_BUTT, CAIRO_LINE_CAP_ROUND, CAIRO_LINE_CAP_SQUARE};
    constexpr std::array kJoins{CAIRO_LINE_JOIN_MITER, CAIRO_LINE_JOIN_ROUND, CAIRO_LINE_JOIN_BEVEL};
    const v1::Stroke& stroke = path.stroke();
    setCairoPaint(cairo, stroke.paint());
    cairo_set_line_width(cairo, stroke.has_width() ? stroke.width() : 1);
    cairo_set_line_cap(cairo, kCaps.at(stroke.cap()));
    cairo_set_line_join(cairo, kJoins.at(stroke.join()));
    cairo_set_miter_limit(cairo, stroke.has_miter_limit() ? stroke.miter_limit() : 4);
    cairo_set_dash(cairo, stroke.dashes().data(), stroke.dashes_size(), stroke.dash_offset());
    cairo_stroke_preserve(cairo);
  }
  cairo_new_path(cairo);
  cairo_restore(cairo);
}

}  // namespace karat::test
