#include <fmt/core.h>

#include <cmath>

#include "tests/support/dice.h"
#include "tests/support/scenes.h"

namespace karat::test {
namespace {

using Column = google::protobuf::RepeatedField<double>;

class SceneDice : Dice {
 public:
  using Dice::Dice;

  v1::Scene roll() {
    scene_.set_width(oneIn(10) ? 1 + below(4) : 1 + below(180));
    scene_.set_height(oneIn(10) ? 1 + below(4) : 1 + below(140));
    if (!oneIn(3)) scene_.set_background(colour());
    for (uint32_t layers = 1 + below(3); layers > 0; --layers) {
      v1::Layer& layer = *scene_.add_layers();
      layer.set_z(below(3));
      if (oneIn(4)) rollClip(*layer.mutable_clip());
      for (uint32_t items = 1 + below(5); items > 0; --items) rollItem(*layer.add_items());
    }
    return scene_;
  }

 private:
  uint32_t rgba() { return word() | (oneIn(3) ? 0xff : 0); }
  std::string colour() { return fmt::format("#{:08x}", rgba()); }

  double size() {
    if (oneIn(12)) return pick({0.0, 0.5, 0.75, 1.0, 1.5});
    return between(0, pick({1.0, 4.0, 4.0, 16.0, 16.0, 70.0}));
  }

  // Whole and half pixels are common in real scenes, and put edges on pixel centres.
  double coordinate(uint32_t side) {
    const double anywhere = oneIn(25) ? between(-3000, 3000) : between(-20, side + 20);
    return oneIn(5) ? static_cast<int>(anywhere * 2) / 2.0 : anywhere;
  }

  void addPoints(Column& points, uint32_t count) {
    for (; count > 0; --count) {
      const int last = points.size() - 2;
      const double step = last >= 0 && oneIn(4) ? pick({0.0, 1.0, 6.0}) : -1;
      points.Add(step < 0 ? coordinate(scene_.width()) : points[last] + between(-step, step));
      points.Add(step < 0 ? coordinate(scene_.height())
                          : points[last + 1] + (oneIn(3) ? 0 : between(-step, step)));
    }
  }

  uint32_t columnLength(uint32_t count) { return oneIn(3) ? 1 : count; }

  void addSizes(Column& column, uint32_t count) {
    for (uint32_t left = columnLength(count); left > 0; --left) column.Add(size());
  }

  template <typename Batch>
  void rollStyle(Batch& batch, uint32_t count) {
    const bool asText = oneIn(2);
    for (uint32_t left = columnLength(count); left > 0; --left) {
      asText ? batch.add_color(colour()) : batch.add_rgba(rgba());
    }
    for (uint32_t left = oneIn(2) ? columnLength(count) : 0; left > 0; --left) {
      batch.add_aa(pick({0.0, 0.1, 0.5, 1.0, 3.0, 20.0}));
    }
  }

  void rollClip(v1::Rect& clip) {
    clip.set_x(between(-10, scene_.width() / 2.0));
    clip.set_y(between(-10, scene_.height() / 2.0));
    clip.set_width(between(0, scene_.width() + 10));
    clip.set_height(between(0, scene_.height() + 10));
  }

  void rollItem(v1::Item& item) {
    if (oneIn(5)) rollClip(*item.mutable_clip());
    const uint32_t count = 1 + below(12);
    if (oneIn(5)) {
      v1::GlowStroke& stroke = *item.mutable_glow_stroke();
      addPoints(*stroke.mutable_points(), count);
      stroke.set_width(size() * pick({0.2, 1.0, 2.0}));
      stroke.set_color(colour());
      stroke.set_ground(pick({v1::GlowStroke::DARK, v1::GlowStroke::LIGHT}));
    } else if (oneIn(3)) {
      v1::Lines& lines = *item.mutable_lines();
      addPoints(*lines.mutable_points(), 2 * count);
      addSizes(*lines.mutable_width(), count);
      lines.set_cap(pick({v1::Lines::ROUND, v1::Lines::BUTT}));
      rollStyle(lines, count);
    } else {
      v1::Quads& quads = *item.mutable_quads();
      quads.set_shape(static_cast<v1::Quads::Shape>(below(v1::Quads::Shape_ARRAYSIZE)));
      addPoints(*quads.mutable_centers(), count);
      addSizes(*quads.mutable_radius(), count);
      for (const double radius : quads.radius())
        quads.add_inner(radius * pick({0.0, 1.0, between(0, 1), between(0, 1)}));
      rollStyle(quads, count);
    }
  }

  v1::Scene scene_;
};

}  // namespace

v1::Scene randomScene(uint64_t seed) { return SceneDice(seed).roll(); }

v1::Scene largeShapeScene(Dice& dice, double size, double aa) {
  const double angle = dice.oneIn(3) ? dice.below(4) * M_PI / 2 : dice.between(0, 2 * M_PI);
  const double c = std::cos(angle);
  const double s = std::sin(angle);
  const double x = dice.between(20, 140);
  const double y = dice.between(20, 100);
  const auto quad = [&](const char* shape, double offsetX, double offsetY, double inner) {
    return fmt::format(R"("quads": {{"shape": "{}", "centers": [{}, {}], "radius": [{}], "inner": [{}])",
                       shape, x - offsetX, y - offsetY, size, inner);
  };
  const auto line = [&](double back, double ahead, double width, double aside) {
    return fmt::format(R"("lines": {{"cap": "{}", "points": [{}, {}, {}, {}], "width": [{}])",
                       dice.pick({"ROUND", "BUTT"}), x - back * c - aside * s, y - back * s + aside * c,
                       x + ahead * c - aside * s, y + ahead * s + aside * c, width);
  };
  const double share = dice.pick({0.0, 1.0, dice.between(0, 1)});
  const double side = dice.pick({-1.0, 1.0});
  const double corner = dice.pick({0.0, 30.0, size / 2, size - 20});
  const double hole = dice.pick({size - 9, size / 2});
  const double rim = dice.pick({size, hole});
  const std::string item = dice.pick({
      quad("CIRCLE", size * c, size * s, 0),
      quad("RING", rim * c, rim * s, hole),
      quad("SQUARE", std::copysign(size - corner, c) + corner * c,
           std::copysign(size - corner, s) + corner * s, corner),
      quad("SQUARE", side * size, share * (size - corner), corner),
      quad("DIAMOND", side * share * size, (1 - share) * size, 0),
      quad("TRIANGLE", side * share * size, (2 * share - 1) * size, 0),
      quad("TRIANGLE", side * share * size, size, 0),
      line(size, dice.pick({0.0, size}), 9, 0),
      line(dice.pick({10.0, size}), dice.pick({10.0, size}), 2 * size, size),
      line(2 * size, -size, 2 * size, 0),
  });
  return sceneOf(160, 120, "#000", fmt::format(R"({{{}, "color": ["#fff"], "aa": [{}]}}}})", item, aa));
}

}  // namespace karat::test
