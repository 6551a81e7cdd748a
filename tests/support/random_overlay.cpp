// Builds on the distance-field scenes: their items are mixed in among paths, images, text and groups.
#include <fmt/core.h>

#include <cmath>

#include "kernel/image/encode.h"
#include "tests/support/scenes.h"

namespace karat::test {
namespace {

using Items = google::protobuf::RepeatedPtrField<v1::Item>;
using Column = google::protobuf::RepeatedField<double>;

class OverlayDice : Dice {
 public:
  explicit OverlayDice(uint64_t seed)
      : Dice(~seed), scene_(randomScene(seed)), spare_(scene_.layers(0).items()) {}

  v1::Scene roll() {
    Frame image = Frame::allocate(1 + below(40), 1 + below(30));
    for (uint8_t& byte : image.pixels) byte = static_cast<uint8_t>(word() | (oneIn(2) ? 0xff : 0));
    (*scene_.mutable_assets())["noise"].set_data(encodePng(image.view()));
    for (v1::Layer& layer : *scene_.mutable_layers()) {
      layer.mutable_items()->DeleteSubrange(1, layer.items_size() - 1);
      addItems(*layer.mutable_items(), 0);
    }
    return scene_;
  }

 private:
  double x() { return between(-15, scene_.width() + 15); }
  double y() { return between(-15, scene_.height() + 15); }
  std::string colour() { return fmt::format("#{:08x}", word() | (oneIn(2) ? 0xff : 0)); }
  template <typename Enum>
  Enum upTo(Enum last) {
    return static_cast<Enum>(below(last + 1));
  }

  void rollRect(v1::Rect& rect) {
    rect.set_x(x() - 20);
    rect.set_y(y() - 20);
    rect.set_width(between(0, 110));
    rect.set_height(between(0, 90));
  }

  void rollTransform(Column& transform) {
    const double a = between(-1.5, 1.5);
    const double b = oneIn(3) ? 0 : between(-1.5, 1.5);
    const double mirror = pick({1.0, 1.0, -1.0});
    const bool even = oneIn(2);
    for (const double term : {a, b, even ? -b * mirror : between(-1, 1), even ? a * mirror : between(0.3, 2)})
      transform.Add(term);
    // It turns about the middle of the frame, so that things stay in view.
    const double cx = scene_.width() / 2.0;
    const double cy = scene_.height() / 2.0;
    transform.Add(cx - transform[0] * cx - transform[2] * cy);
    transform.Add(cy - transform[1] * cx - transform[3] * cy);
  }

  template <typename Gradient>
  Gradient& withStops(Gradient& gradient) {
    double offset = pick({0.0, 0.0, 0.2});
    for (uint32_t left = pick({1, 2, 2, 3, 5, 40}); left > 0; --left) {
      v1::Stop& stop = *gradient.add_stops();
      stop.set_offset(offset);
      stop.set_color(colour());
      if (!oneIn(6)) offset = std::min(offset + between(0, 2 * (1 - offset) / left), 1.0);
    }
    return gradient;
  }

  template <typename Gradient>
  Gradient& withEnds(Gradient& gradient) {
    gradient.set_x1(x());
    gradient.set_y1(y());
    gradient.set_x0(oneIn(3) ? gradient.x1() - pick({0.0, 30.0}) : x());
    gradient.set_y0(gradient.x0() >= gradient.x1() - 30 ? gradient.y1() : y());
    return withStops(gradient);
  }

  void rollPaint(v1::Paint& paint, int depth) {
    paint.set_extend(upTo(v1::Paint::REFLECT));
    if (oneIn(4)) paint.set_opacity(between(0, 1));
    if (oneIn(3)) rollTransform(*paint.mutable_transform());
    const uint32_t kind = below(depth < 2 ? 8 : 7);
    if (kind < 2) paint.set_color(colour());
    if (kind == 2) withEnds(*paint.mutable_linear());
    if (kind == 3 || kind == 4) {
      withEnds(*paint.mutable_radial()).set_r0(pick({0.0, 0.0, between(0, 60)}));
      paint.mutable_radial()->set_r1(pick({30.0, between(0, 90)}));
    }
    if (kind == 5) {
      v1::SweepGradient& sweep = withStops(*paint.mutable_sweep());
      sweep.set_cx(std::floor(x()) + 0.5);
      sweep.set_cy(std::floor(y()) + 0.5);
      sweep.set_start_angle(pick({0.0, between(-400, 400)}));
      if (oneIn(2)) sweep.set_end_angle(between(-400, 400));
    }
    if (kind == 6) {
      paint.mutable_image()->set_asset("noise");
      paint.mutable_image()->set_sampling(upTo(v1::ImagePaint::NEAREST));
    }
    if (kind == 7) {
      rollRect(*paint.mutable_pattern()->mutable_tile());
      addItems(*paint.mutable_pattern()->mutable_items(), depth + 2);
    }
  }

  void rollOutline(v1::Path& path) {
    path.set_fill_rule(upTo(v1::Path::EVEN_ODD));
    path.set_hard_edges(oneIn(6));
    if (oneIn(3)) {
      v1::RoundedRect& rect = *path.mutable_rect();
      rect.set_x(pick({-10.0, std::floor(x())}));
      rect.set_y(pick({-10.0, y()}));
      rect.set_width(between(0, 250));
      rect.set_height(between(0, 200));
      if (oneIn(2)) rect.add_radius(between(0, 40));
      return;
    }
    const auto point = [&] { return fmt::format("{},{} ", x(), y()); };
    std::string data = fmt::format("M{}", point());
    for (uint32_t left = 1 + below(6); left > 0; --left) {
      const char verb = pick({'L', 'Q', 'C', 'C', 'A', 'Z'});
      data += verb == 'A' ? "A50 25 30 1 0 " : std::string(1, verb);
      for (int points = verb == 'Z' ? 0 : verb == 'C' ? 3 : verb == 'Q' ? 2 : 1; points > 0; --points)
        data += point();
    }
    path.set_d(data);
  }

  void rollPath(v1::Path& path, int depth) {
    rollOutline(path);
    if (!oneIn(4)) rollPaint(*path.mutable_fill(), depth);
    if (path.has_fill() && oneIn(2)) return;
    v1::Stroke& stroke = *path.mutable_stroke();
    rollPaint(*stroke.mutable_paint(), depth);
    stroke.set_width(between(0, pick({2.0, 20.0})));
    stroke.set_cap(upTo(v1::Stroke::SQUARE));
    stroke.set_join(upTo(v1::Stroke::Join::MITER_CLIP));
    for (uint32_t left = oneIn(3) ? 1 + below(3) : 0; left > 0; --left) stroke.add_dashes(between(1, 25));
  }

  void rollSigma(Column& sigma) {
    for (uint32_t left = 1 + below(2); left > 0; --left) sigma.Add(between(0, pick({0.5, 3.0, 20.0})));
  }

  void rollShadow(v1::Shadow& shadow) {
    shadow.set_dx(pick({0.0, 4.0, between(-9, 9)}));
    shadow.set_dy(pick({0.0, 4.0, between(-9, 9)}));
    rollSigma(*shadow.mutable_sigma());
    shadow.set_color(colour());
  }

  void rollGroup(v1::Group& group, int depth) {
    addItems(*group.mutable_items(), depth + 1);
    if (oneIn(2)) rollTransform(*group.mutable_transform());
    if (oneIn(3)) group.set_opacity(between(0, 1));
    if (oneIn(2)) group.set_blend(upTo(v1::Group::ADD));
    if (oneIn(4)) rollOutline(*group.mutable_clip_path());
    if (oneIn(6)) rollShadow(*group.mutable_shadow());
    if (oneIn(5)) {
      group.mutable_mask()->set_kind(upTo(v1::Mask::LINEAR_LUMINANCE));
      group.mutable_mask()->set_invert(oneIn(3));
      if (oneIn(3)) group.mutable_mask()->set_gain(between(0, pick({2.0, 200.0})));
      addItems(*group.mutable_mask()->mutable_items(), depth + 1);
    }
    if (oneIn(6)) {
      rollSigma(*group.mutable_blur()->mutable_sigma());
      group.mutable_blur()->set_linear_light(oneIn(2));
    }
  }

  void rollText(v1::Text& text, int depth) {
    text.set_text(pick({"Karat, affine", "שלום 12 مرحبا", "漢字 かな", "gem 💎 👍🏽"}));
    text.set_x(x() - 30);
    text.set_y(y());
    text.set_size(between(4, 50));
    rollPaint(*text.mutable_fill(), depth + 1);
    text.set_italic(oneIn(4));
    if (oneIn(4)) rollPaint(*text.mutable_stroke()->mutable_paint(), depth + 1);
    if (oneIn(3)) text.set_width(between(20, 120));
    if (oneIn(3)) text.mutable_halo()->mutable_paint()->set_color(colour());
    if (oneIn(4)) rollShadow(*text.mutable_glow());
  }

  void addItems(Items& items, int depth) {
    for (uint32_t left = 1 + below(3); left > 0; --left) {
      v1::Item& item = *items.Add();
      const uint32_t kind = below(depth < 3 ? 14 : 10);
      if (kind < 2) item = spare_[static_cast<int>(below(spare_.size()))];
      if (kind >= 2 && kind < 6) rollPath(*item.mutable_path(), depth);
      if (kind == 6) {
        rollRect(*item.mutable_blurred_rect()->mutable_rect());
        item.mutable_blurred_rect()->set_radius(pick({0.0, between(0, 40)}));
        item.mutable_blurred_rect()->set_sigma(pick({0.0, between(0, 12)}));
        item.mutable_blurred_rect()->set_color(colour());
      }
      if (kind == 7) {
        item.mutable_image()->set_asset("noise");
        item.mutable_image()->set_fit(upTo(v1::Image::STRETCH));
        rollRect(*item.mutable_image()->mutable_rect());
      }
      if (kind == 8) rollText(*item.mutable_text(), depth);
      if (kind == 9) {
        rollOutline(*item.mutable_glow_stroke()->mutable_path());
        item.mutable_glow_stroke()->set_color(colour());
        item.mutable_glow_stroke()->set_ground(v1::GlowStroke::DARK);
      }
      if (kind >= 10) rollGroup(*item.mutable_group(), depth);
      if (oneIn(7)) rollRect(*item.mutable_clip());
    }
  }

  v1::Scene scene_;
  Items spare_;
};

}  // namespace

v1::Scene randomOverlayScene(uint64_t seed) { return OverlayDice(seed).roll(); }

}  // namespace karat::test
