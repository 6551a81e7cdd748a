#include "tests/bench/render/vector_workloads.h"

#include <fmt/core.h>

#include "kernel/draw/geometry.h"
#include "tests/support/dice.h"

namespace karat::bench {
namespace {

using test::Dice;

v1::Scene blankScene(uint32_t width, uint32_t height) {
  v1::Scene scene;
  scene.set_width(width);
  scene.set_height(height);
  scene.set_background("#f2efe9");
  scene.add_layers();
  return scene;
}

v1::Item& addItem(v1::Scene& scene) { return *scene.mutable_layers(0)->add_items(); }

Point anywhere(Dice& dice, const v1::Scene& scene) {
  return {dice.between(0, scene.width()), dice.between(0, scene.height())};
}

Point polar(double radius, double angle) { return Point{std::cos(angle), std::sin(angle)} * radius; }

uint32_t anyColour(Dice& dice, uint32_t alpha) { return (dice.word() & 0xffffff00) | alpha; }

void addPoint(v1::Points& points, Point point) {
  points.add_points(point.x);
  points.add_points(point.y);
}

v1::Scene mapScene(Dice& dice) {
  v1::Scene scene = blankScene(1920, 1080);
  for (int i = 0; i < 30'000; ++i) {
    v1::Path& path = *addItem(scene).mutable_path();
    const Point centre = anywhere(dice, scene);
    const double radius = dice.between(3, 14);
    const uint32_t corners = 4 + dice.below(9);
    for (uint32_t corner = 0; corner < corners; ++corner) {
      const double angle = (corner + dice.between(0, 0.8)) * 2 * kPi / corners;
      addPoint(*path.mutable_polygon(), centre + polar(radius * dice.between(0.6, 1), angle));
    }
    path.mutable_fill()->set_rgba(anyColour(dice, 255));
  }
  return scene;
}

// Linear and radial in turn.
void setGradient(v1::Paint& paint, Dice& dice, Point centre, double radius, bool radial) {
  if (radial) {
    paint.mutable_radial()->set_x1(centre.x);
    paint.mutable_radial()->set_y1(centre.y);
    paint.mutable_radial()->set_r1(radius);
  } else {
    const Point reach = polar(radius, dice.between(0, 2 * kPi));
    paint.mutable_linear()->set_x0(centre.x - reach.x);
    paint.mutable_linear()->set_y0(centre.y - reach.y);
    paint.mutable_linear()->set_x1(centre.x + reach.x);
    paint.mutable_linear()->set_y1(centre.y + reach.y);
  }
  for (const double offset : {0.0, dice.between(0.3, 0.7), 1.0}) {
    v1::Stop& stop = radial ? *paint.mutable_radial()->add_stops() : *paint.mutable_linear()->add_stops();
    stop.set_offset(offset);
    stop.set_color(fmt::format("#{:08x}", anyColour(dice, 64 + dice.below(128))));
  }
}

v1::Scene shapesScene(Dice& dice) {
  v1::Scene scene = blankScene(1920, 1080);
  for (int i = 0; i < 2'000; ++i) {
    v1::Path& path = *addItem(scene).mutable_path();
    const Point centre = anywhere(dice, scene);
    const double radius = dice.between(40, 200);
    std::vector<Point> knots(5 + dice.below(4));
    const size_t count = knots.size();
    for (size_t k = 0; k < count; ++k)
      knots[k] = centre + polar(radius * dice.between(0.6, 1), 2 * kPi * k / count);
    // A closed Catmull-Rom spline.
    const auto handle = [&](size_t k) {
      return (knots[(k + 1) % count] - knots[(k + count - 1) % count]) * (1.0 / 6);
    };
    addPoint(*path.mutable_cubics(), knots[0]);
    for (size_t k = 0; k < count; ++k) {
      const Point next = knots[(k + 1) % count];
      for (const Point point : {knots[k] + handle(k), next - handle(k + 1), next})
        addPoint(*path.mutable_cubics(), point);
    }
    setGradient(*path.mutable_fill(), dice, centre, radius, i % 2 != 0);
  }
  return scene;
}

v1::Scene curvesScene(Dice& dice) {
  v1::Scene scene = blankScene(1920, 1080);
  for (int i = 0; i < 10'000; ++i) {
    v1::Path& path = *addItem(scene).mutable_path();
    Point at = anywhere(dice, scene);
    double heading = dice.between(0, 2 * kPi);
    const double stride = dice.between(15, 100);
    for (int k = 0; k < 4; ++k) {
      addPoint(*path.mutable_cubics(), at);
      heading += dice.between(-1.5, 1.5);
      at = at + polar(stride, heading);
    }
    path.mutable_stroke()->set_width(dice.between(1, 4));
    path.mutable_stroke()->set_cap(v1::Stroke::ROUND);
    path.mutable_stroke()->mutable_paint()->set_rgba(anyColour(dice, 200));
  }
  return scene;
}

// Words are made up and seldom recur, so a cache of words would gain little.
std::string anyWord(Dice& dice) {
  constexpr std::string_view kLetters = "eeeeeettttaaaaoooiiinnnsssrrrhhhddllcumwfgypbvk";
  std::string word;
  for (uint32_t i = 2 + dice.below(7); i > 0; --i) word += kLetters[dice.below(kLetters.size())];
  return word;
}

// Returns its words, which are still to be written.
std::string& addText(v1::Scene& scene, Point at, double size) {
  v1::Text& text = *addItem(scene).mutable_text();
  text.set_x(at.x);
  text.set_y(at.y);
  text.set_size(size);
  text.set_line_height(1.25);
  text.mutable_fill()->set_rgba(0x1c1917ff);
  return *text.mutable_text();
}

// A4 at 150 dots to the inch.
v1::Scene pageScene(Dice& dice) {
  v1::Scene scene = blankScene(1240, 1754);
  for (int paragraph = 0; paragraph < 10; ++paragraph) {
    std::string& words = addText(scene, {60, 70.0 + 166 * paragraph}, 15);
    for (size_t line = 1; line <= 8; ++line) {
      while (words.size() < 135 * line) {
        words += anyWord(dice);
        words += dice.oneIn(9) ? ", " : " ";
      }
      words.back() = line < 8 ? '\n' : '.';
    }
  }
  return scene;
}

v1::Scene labelsScene(Dice& dice) {
  v1::Scene scene = blankScene(1920, 1080);
  for (int i = 0; i < 20'000; ++i) {
    const Point at = anywhere(dice, scene);
    std::string& words = addText(scene, at, dice.between(8, 20));
    words.append(anyWord(dice)).append(" ");
    words += anyWord(dice);
  }
  return scene;
}

}  // namespace

std::vector<std::pair<std::string, v1::Scene>> vectorWorkloads(uint64_t seed) {
  Dice dice(seed);
  return {{"map", mapScene(dice)},
          {"shapes", shapesScene(dice)},
          {"curves", curvesScene(dice)},
          {"page", pageScene(dice)},
          {"odd-labels", labelsScene(dice)}};
}

}  // namespace karat::bench
