// Generated fills, strokes and gradients, drawn by Karat and by Cairo. docs/paths.md states the tolerances.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <functional>

#include "kernel/draw/geometry.h"
#include "tests/support/cairo_paths.h"
#include "tests/support/scenes.h"

namespace karat::test {
namespace {

constexpr int kSceneSide = 128;

// Of the largest difference among a pixel's channels.
struct Gap {
  double mean = 0;
  int pixelsOver32 = 0;
};

// The path is drawn on white, inside one transform.
Gap gapBetween(const v1::Path& forKarat, const v1::Path& forCairo, const cairo_matrix_t& matrix) {
  v1::Scene scene = sceneOf(kSceneSide, kSceneSide, "white", R"({"group": {}})");
  v1::Group& group = *scene.mutable_layers(0)->mutable_items(0)->mutable_group();
  for (const double term : {matrix.xx, matrix.yx, matrix.xy, matrix.yy, matrix.x0, matrix.y0})
    group.add_transform(term);
  *group.add_items()->mutable_path() = forKarat;
  const Frame ours = drawOnCpu(scene);

  std::vector<uint32_t> theirs(size_t{kSceneSide} * kSceneSide, 0xffffffff);
  cairo_surface_t* const surface =
      cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(theirs.data()),
                                          CAIRO_FORMAT_ARGB32, kSceneSide, kSceneSide, 4 * kSceneSide);
  cairo_t* const cairo = cairo_create(surface);
  cairo_set_tolerance(cairo, 0.01);
  cairo_set_matrix(cairo, &matrix);
  drawWithCairo(cairo, forCairo);
  EXPECT_EQ(cairo_status(cairo), CAIRO_STATUS_SUCCESS);
  cairo_destroy(cairo);
  cairo_surface_destroy(surface);

  Gap gap;
  for (size_t i = 0; i < theirs.size(); ++i) {
    int largest = 0;
    for (size_t channel = 0; channel < 3; ++channel) {
      const auto level = static_cast<int>(theirs[i] >> (16 - 8 * channel) & 255);
      largest = std::max(largest, std::abs(ours.pixels.data()[4 * i + channel] - level));
    }
    gap.mean += largest / static_cast<double>(theirs.size());
    gap.pixelsOver32 += largest > 32 ? 1 : 0;
  }
  return gap;
}

// Every generated path must agree, and must no longer agree once `spoil` has altered Karat's copy.
void expectAgreement(const std::function<v1::Path(Dice&)>& generate, const Gap& allowed,
                     const std::function<void(v1::Path&)>& spoil) {
  constexpr int kScenes = 100;
  Gap worst;
  int caught = 0;
  for (int seed = 0; seed < kScenes; ++seed) {
    Dice dice(seed);
    const v1::Path path = generate(dice);
    cairo_matrix_t matrix{1, 0, 0, 1, 0, 0};
    if (seed % 2 != 0) {
      matrix = {dice.between(0.7, 1.4),
                dice.between(-0.3, 0.3),
                dice.between(-0.3, 0.3),
                dice.between(0.7, 1.4),
                0,
                0};
    }
    const Gap gap = gapBetween(path, path, matrix);
    EXPECT_LE(gap.mean, allowed.mean) << seed;
    EXPECT_LE(gap.pixelsOver32, allowed.pixelsOver32) << seed;
    worst = {std::max(worst.mean, gap.mean), std::max(worst.pixelsOver32, gap.pixelsOver32)};

    v1::Path spoilt = path;
    spoil(spoilt);
    const Gap wrong = gapBetween(spoilt, path, matrix);
    caught += wrong.mean > allowed.mean || wrong.pixelsOver32 > allowed.pixelsOver32 ? 1 : 0;
  }
  EXPECT_GE(caught, kScenes * 9 / 10);
  fmt::print("worst mean {:.3f}, most pixels over 32: {}; {} spoilt scenes caught\n", worst.mean,
             worst.pixelsOver32, caught);
}

void appendVerb(v1::PackedPath& packed, v1::PackedPath::Verb verb, std::initializer_list<Point> points) {
  packed.add_verbs(verb);
  for (const Point point : points) {
    packed.add_points(point.x);
    packed.add_points(point.y);
  }
}

// It crosses itself freely.
v1::Path randomFill(Dice& dice) {
  v1::Path path;
  const auto point = [&] { return Point{dice.between(-10, 138), dice.between(-10, 138)}; };
  v1::PackedPath& packed = *path.mutable_packed();
  appendVerb(packed, v1::PackedPath::MOVE, {point()});
  for (int i = 0; i < 2; ++i) {
    appendVerb(packed, v1::PackedPath::LINE, {point()});
    appendVerb(packed, v1::PackedPath::QUAD, {point(), point()});
    appendVerb(packed, v1::PackedPath::CUBIC, {point(), point(), point()});
  }
  path.set_fill_rule(dice.pick({v1::Path::NON_ZERO, v1::Path::EVEN_ODD}));
  path.mutable_fill()->set_color("black");
  return path;
}

// Its curves are no tighter than the pen: Cairo only approximates those that are.
v1::Path randomStroke(Dice& dice) {
  v1::Path path;
  v1::PackedPath& packed = *path.mutable_packed();
  Point at{dice.between(10, 118), dice.between(10, 118)};
  appendVerb(packed, v1::PackedPath::MOVE, {at});
  const Point start = at;
  Point lastStride;
  for (int i = 0; i < 5; ++i) {
    Point to = at;
    while (lengthOf(to - at) < 40) to = {dice.between(10, 118), dice.between(10, 118)};
    const auto control = [&](double share) {
      return at + (to - at) * share + Point{at.y - to.y, to.x - at.x} * dice.between(-0.3, 0.3);
    };
    if (dice.oneIn(2)) {
      appendVerb(packed, v1::PackedPath::LINE, {to});
    } else {
      appendVerb(packed, v1::PackedPath::CUBIC, {control(0.3), control(0.7), to});
    }
    lastStride = to - at;
    at = to;
  }
  // A stroke that runs back along itself has heavier edges than Cairo's, and is outside the tolerance.
  const bool retraces = dot(start - at, lastStride) < -0.9999 * lengthOf(start - at) * lengthOf(lastStride);
  if (dice.oneIn(2) && !retraces) packed.add_verbs(v1::PackedPath::CLOSE);
  v1::Stroke& stroke = *path.mutable_stroke();
  stroke.mutable_paint()->set_color("black");
  stroke.set_width(dice.between(1, 10));
  stroke.set_cap(static_cast<v1::Stroke::Cap>(dice.below(3)));
  stroke.set_join(static_cast<v1::Stroke::Join::Kind>(dice.below(3)));
  stroke.set_miter_limit(dice.between(1, 8));
  return path;
}

v1::Path randomDashes(Dice& dice) {
  v1::Path path = randomStroke(dice);
  for (uint32_t i = dice.below(3); i < 3; ++i) path.mutable_stroke()->add_dashes(dice.between(12, 25));
  path.mutable_stroke()->set_dash_offset(dice.between(-50, 50));
  return path;
}

template <typename Gradient>
v1::Path filledWith(Dice& dice, Gradient* (v1::Paint::*kind)(), Gradient gradient) {
  for (const double offset : {0.0, dice.between(0.2, 0.4), dice.between(0.6, 0.8), 1.0}) {
    v1::Stop& stop = *gradient.add_stops();
    stop.set_offset(offset);
    stop.set_color(fmt::format("#{:08x}", dice.word() | 0x80));
  }
  v1::Path path;
  path.mutable_ellipse()->set_rx(500);
  path.mutable_fill()->set_extend(static_cast<v1::Paint::Extend>(dice.below(3)));
  *(path.mutable_fill()->*kind)() = gradient;
  return path;
}

v1::Path randomLinear(Dice& dice) {
  v1::LinearGradient linear;
  linear.set_x0(dice.between(0, 40));
  linear.set_y0(dice.between(0, 128));
  linear.set_x1(dice.between(70, 128));
  linear.set_y1(dice.between(0, 128));
  return filledWith(dice, &v1::Paint::mutable_linear, linear);
}

// The first circle lies inside the second, or outside it, which makes a cone.
v1::Path randomRadial(Dice& dice) {
  v1::RadialGradient radial;
  radial.set_x1(dice.between(50, 78));
  radial.set_y1(dice.between(50, 78));
  radial.set_r1(dice.between(40, 50));
  radial.set_x0(radial.x1() + (dice.oneIn(3) ? 70 : dice.between(-12, 12)));
  radial.set_y0(radial.y1() + dice.between(-12, 12));
  radial.set_r0(dice.between(0, 8));
  return filledWith(dice, &v1::Paint::mutable_radial, radial);
}

TEST(Cairo, AgreesOnFills) {
  expectAgreement(randomFill, {0.5, 60}, [](v1::Path& path) {
    for (double& number : *path.mutable_packed()->mutable_points()) number += 0.25;
  });
}

TEST(Cairo, AgreesOnStrokes) {
  expectAgreement(randomStroke, {0.5, 60},
                  [](v1::Path& path) { path.mutable_stroke()->set_width(path.stroke().width() + 0.4); });
}

TEST(Cairo, AgreesOnDashes) {
  expectAgreement(randomDashes, {0.5, 60}, [](v1::Path& path) {
    path.mutable_stroke()->set_dash_offset(path.stroke().dash_offset() + 2);
  });
}

TEST(Cairo, AgreesOnLinearGradients) {
  expectAgreement(randomLinear, {0.75, 8}, [](v1::Path& path) {
    path.mutable_fill()->mutable_linear()->set_x1(path.fill().linear().x1() + 2);
  });
}

TEST(Cairo, AgreesOnRadialGradients) {
  expectAgreement(randomRadial, {0.75, 8}, [](v1::Path& path) {
    path.mutable_fill()->mutable_radial()->set_r1(path.fill().radial().r1() + 1);
  });
}

}  // namespace
}  // namespace karat::test
