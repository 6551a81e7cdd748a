// Strokes, rectangles and letters that glow, and the gleam of a shimmer.
#include "kernel/base/portable_math.h"
#include "kernel/scene/decor/decorations.h"
#include "kernel/scene/decor/traffic.h"
#include "kernel/scene/motion/timeline.h"
#include "kernel/scene/vector/path_item.h"
#include "kernel/scene/vector/regions.h"

namespace karat {
namespace {

void addCoreAlone(const v1::GlowStroke& glow, const Spots& spots, double width, uint32_t rgba,
                  Expansion& out) {
  if (spots.inSpace() || spots.size() == 1) {
    if (!out.afford(spots.size())) return;
    LineWriter lines(out.add(), spots.inSpace(), v1::Lines::ROUND);
    for (uint32_t i = spots.size() == 1 ? 0 : 1; i < spots.size(); ++i)
      lines.add(spots[std::max(i, 1U) - 1], spots[i], width, rgba);
    return;
  }
  v1::Path& path = *out.add().mutable_path();
  if (glow.has_path()) {
    path = glow.path();
  } else {
    *path.mutable_polyline()->mutable_points() = glow.points();
  }
  v1::Stroke& stroke = *path.mutable_stroke();
  stroke.mutable_paint()->set_rgba(rgba);
  stroke.set_width(width);
  stroke.set_cap(v1::Stroke::ROUND);
  stroke.set_join(v1::Stroke::Join::ROUND);
}

// Checks the rectangle of a GlowRect or a Shimmer, and adds its fill if it has one.
template <typename Kind>
void addBackdrop(const Kind& kind, Expansion& out) {
  if (!kind.has_rect()) fail(ErrorCode::BadInput, "rect: is required");
  v1::Path path;
  *path.mutable_rect() = kind.rect();
  Outline outline;
  readOutline(path, outline);
  if (!kind.has_fill()) return;
  *path.mutable_fill() = kind.fill();
  *out.add().mutable_path() = path;
}

void setGlow(v1::Shadow& shadow, double sigma, uint32_t rgba) {
  shadow.add_sigma(sigma);
  shadow.set_color(inkText(rgba));
}

}  // namespace

void expand(const v1::GlowStroke& stroke, bool inSpace, Expansion& out) {
  if (stroke.ground() == v1::GlowStroke::GROUND_UNSPECIFIED)
    fail(ErrorCode::BadInput, "ground: is required; say whether the stroke lies on DARK or LIGHT ground");
  const uint32_t rgba = requiredInk(stroke.color(), out.palette);
  const double width = sizeOr("width", stroke.has_width(), stroke.width(), 2);
  const Spots spots("points", stroke.points(), inSpace);
  Outline outline;
  if (stroke.has_path()) {
    if (inSpace || spots.size() != 0)
      fail(ErrorCode::BadInput, "path: give either points or a flat path, not both");
    under([] { return "path"; }, [&] { readBareOutline(stroke.path(), outline); });
  }

  if (out.effects) {
    v1::Item& item = out.add();
    v1::GlowStroke& plain = inSpace ? *item.mutable_glow_stroke3d() : *item.mutable_glow_stroke();
    plain = stroke;
    plain.clear_flow();
  } else {
    addCoreAlone(stroke, spots, width, rgba, out);
  }
  if (!stroke.has_flow()) return;
  under([] { return "flow"; },
        [&] {
          refuseOwnRoute(stroke.flow());
          const bool onLight = stroke.ground() == v1::GlowStroke::LIGHT;
          const Sparks sparks(stroke.flow(), onLight ? v1::Ground::LIGHT : v1::Ground::DARK, 1.5 * width,
                              out);
          const Gauge gauge(out, inSpace);
          sparks.addAll(stroke.has_path() ? routesAlong(outline, gauge) : routesThrough(spots), rgba, gauge);
        });
}

void expand(const v1::GlowRect& rect, Expansion& out) {
  addBackdrop(rect, out);
  v1::GlowStroke& border = *out.add().mutable_glow_stroke();
  *border.mutable_path()->mutable_rect() = rect.rect();
  border.set_color(rect.color());
  if (rect.has_width()) border.set_width(rect.width());
  border.set_ground(Glare(rect.ground(), out).onLight() ? v1::GlowStroke::LIGHT : v1::GlowStroke::DARK);
}

void expand(const v1::GlowText& text, Expansion& out) {
  if (!text.has_text()) fail(ErrorCode::BadInput, "text: is required");
  if (text.text().has_glow()) fail(ErrorCode::BadInput, "text.glow: has no use in a text that glows already");
  const uint32_t rgba = requiredInk(text.color(), out.palette);
  const double size = sizeOr("text.size", text.text().has_size(), text.text().size(), 16);
  const double reach = sizeOr("reach", text.has_reach(), text.reach(), size);
  const Glare glare(text.ground(), out);

  v1::Item* item = &out.add("text");
  if (out.effects) {
    // The wide glow is cast by the letters and their tight one together, which is what makes it strong.
    setGlow(*item->mutable_group()->mutable_shadow(), reach / 2.5,
            glare.halo(rgba, glare.onLight() ? 0.7 : 1));
    item = item->mutable_group()->add_items();
  }
  v1::Text& letters = *item->mutable_text() = text.text();
  if (!letters.has_fill()) letters.mutable_fill()->set_rgba(out.effects ? glare.core(rgba) : rgba);
  setGlow(*letters.mutable_glow(), reach / 10, glare.halo(rgba, glare.onLight() ? 0.5 : 1));
}

void expand(const v1::Shimmer& shimmer, Expansion& out) {
  constexpr double kSlantDegrees = 20;
  constexpr int kSteps = 8;
  addBackdrop(shimmer, out);
  const v1::RoundedRect& rect = shimmer.rect();
  const uint32_t rgba = inkOr(shimmer.color(), 0xffffff59, out.palette);
  const double width = sizeOr("width", shimmer.has_width(), shimmer.width(), 0.4 * rect.width());
  const double period = shimmer.has_period() ? checkedPositive("period", shimmer.period()) : 1.5;
  if (!out.effects) return;

  // From just before the top left corner to just past the bottom right one.
  const auto [sin, cos] = portable::sinCosDegrees(kSlantDegrees);
  const double front = fractionOf(out.time / period) * (rect.width() * cos + rect.height() * sin + width);
  v1::Path& path = *out.addUnpickable().mutable_path();
  *path.mutable_rect() = rect;
  v1::LinearGradient& gleam = *path.mutable_fill()->mutable_linear();
  gleam.set_x0(rect.x() + (front - width) * cos);
  gleam.set_y0(rect.y() + (front - width) * sin);
  gleam.set_x1(rect.x() + front * cos);
  gleam.set_y1(rect.y() + front * sin);
  for (int i = 0; i <= kSteps; ++i) {
    const double offset = 1.0 * i / kSteps;
    setStop(*gleam.add_stops(), offset, faded(rgba, 0.5 - 0.5 * portable::sinCosDegrees(360 * offset).cos));
  }
}

}  // namespace karat
