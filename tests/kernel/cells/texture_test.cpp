#include <numbers>

#include "tests/kernel/cells/grids.h"
#include "tests/kernel/scene/pictures.h"

namespace karat::test {
namespace {

using PixelTransition = v1::Textures::Transition;

// Smooth, and different at every place, so that each pixel of a transition tells where it was read.
constexpr const char* kRedAndGreen = R"(
    {"path": {"rect": {"width": 120, "height": 90}, "fill": {"linear": {"x1": 120, "stops": [{"color": "#000080"}, {"offset": 1, "color": "#ff0080"}]}}}},
    {"group": {"blend": "ADD", "items": [{"path": {"rect": {"width": 120, "height": 90},
      "fill": {"linear": {"y1": 90, "stops": [{"color": "#000"}, {"offset": 1, "color": "#0f0"}]}}}}]}})";
constexpr const char* kDiscs =
    R"({"quads": {"centers": [30, 30, 80, 60], "radius": [25], "color": ["#f80c", "teal"]}})";

v1::Scene texturesOf(const std::string& first, const std::string& second, int kind, double progress,
                     const std::string& composites = "") {
  return sceneOf(120, 90, "",
                 fmt::format(R"({{"textures": {{"textures": [{{"name": "a", "group": {{"items": [{}]}}}},
      {{"name": "b", "group": {{"items": [{}]}}}}, {{"transition": {{"kind": {}, "from": "a", "to": "b", "progress": {}}}}}],
      "composites": [{}]}}}})",
                             first, second, kind, progress, composites));
}

Frame composited(const std::string& composites) {
  return drawOnCpu(
      texturesOf(kRedAndGreen, rectItem(0, 0, 120, 90, R"("color": "#404040")"), 0, 0, composites));
}

double meanDifference(const Frame& a, const Frame& b) {
  double sum = 0;
  for (size_t i = 0; i < a.pixels.size(); ++i) sum += std::abs(a.pixels[i] - b.pixels[i]);
  return sum / static_cast<double>(a.pixels.size());
}

TEST(PixelTransitions, AreExactlyOnePictureAtEachEnd) {
  for (int kind = 0; kind <= PixelTransition::Kind_MAX; ++kind) {
    for (const double scale : {1.0, 0.61}) {
      v1::View view;
      view.set_scale(scale);
      EXPECT_EQ(digestOf(texturesOf(kDiscs, kRedAndGreen, kind, 0), view),
                digestOf(sceneOf(120, 90, "", kDiscs), view))
          << kind;
      EXPECT_EQ(digestOf(texturesOf(kDiscs, kRedAndGreen, kind, 1), view),
                digestOf(sceneOf(120, 90, "", kRedAndGreen), view))
          << kind;
    }
  }
}

TEST(PixelTransitions, DoNotJumpAtTheirEnds) {
  const std::string white = rectItem(0, 0, 120, 90, R"("color": "white")");
  for (int kind = 0; kind <= PixelTransition::Kind_MAX; ++kind) {
    EXPECT_LT(meanDifference(drawOnCpu(texturesOf(kRedAndGreen, white, kind, 1e-4)), drawItems(kRedAndGreen)),
              0.2)
        << kind;
    EXPECT_LT(
        meanDifference(drawOnCpu(texturesOf(white, kRedAndGreen, kind, 1 - 1e-4)), drawItems(kRedAndGreen)),
        0.2)
        << kind;
  }
}

// From the ramps to black at a progress of 0.4, in double precision. Nothing near an edge.
std::optional<Colour> expectedTransition(int kind, double u, double v) {
  constexpr double kProgress = 0.4;
  double kept = 1 - kProgress;
  double flash = 0;
  double redU = 0;
  if (kind == PixelTransition::SQUARES) {
    if (std::abs(std::remainder(u, 0.04)) < 1e-4 || std::abs(std::remainder(v, 0.04)) < 1e-4)
      return std::nullopt;
    u = (std::floor(u / 0.04) + 0.5) * 0.04;
    v = (std::floor(v / 0.04) + 0.5) * 0.04;
  } else if (kind == PixelTransition::HEART) {
    const double x = (u - 0.5) / (1.6 * kProgress);
    const double y = (0.4 - v) / (1.6 * kProgress);
    kept = std::pow(x * x + y * y - 0.3, 3) <= x * x * y * y * y ? 0 : 1;
  } else if (kind == PixelTransition::ROTATE_ZOOM) {
    const double x = (u - 0.5) / 1.16 * 1.2;
    const double y = (v - 0.5) / 1.16;
    u = std::hypot(x, y) * std::cos(std::atan2(y, x) + 0.23562 * 0.8) / 1.2 + 0.5;
    v = std::hypot(x, y) * std::sin(std::atan2(y, x) + 0.23562 * 0.8) + 0.5;
    flash = 0.24;
    kept = 1 - flash;
  } else if (kind == PixelTransition::BOUNCE) {
    v -= 1 - std::abs(std::cos(3 * std::numbers::pi * kProgress)) *
                 (1 - std::sin(std::numbers::pi * kProgress / 2));
    if (v < 0) return Colour{0, 0, 0, 255};
    kept = 1;
  } else if (kind == PixelTransition::DISPERSION) {
    redU = -0.3 * kProgress * 0.04 * std::cos(50 * u);
    u += kProgress * 0.04 * std::cos(50 * u);
    v += kProgress * 0.04 * std::sin(50 * v);
  } else {
    const double wave = std::sin(30 * std::hypot(u - 0.5, v - 0.5) - 30 * kProgress);
    u += (u - 0.5) * wave;
    v += (v - 0.5) * wave;
  }
  u -= std::floor(u);
  v -= std::floor(v);
  if (std::max(std::abs(u - 0.5), std::abs(v - 0.5)) > 0.485) return std::nullopt;
  return Colour{255 * ((u + redU) * kept + flash), 255 * (v * kept + flash), 128 * kept + 255 * flash, 255};
}

TEST(PixelTransitions, FollowTheirFormulas) {
  const std::string black = rectItem(0, 0, 120, 90, R"("color": "black")");
  for (int kind = 0; kind <= PixelTransition::Kind_MAX; ++kind) {
    if (kind == PixelTransition::NOISE) continue;
    EXPECT_LT(worstError(drawOnCpu(texturesOf(kRedAndGreen, black, kind, 0.4)),
                         [&](double x, double y) { return expectedTransition(kind, x / 120, y / 90); }),
              0.6)
        << kind;
  }
}

TEST(PixelTransitions, GrowDotsAtMomentsOfTheirOwn) {
  const std::string white = rectItem(0, 0, 120, 90, R"("color": "white")");
  for (const double progress : {0.25, 0.5, 0.75}) {
    // A dot that has grown covers 0.71 of its square.
    const double share =
        inkIn(drawOnCpu(texturesOf("", white, PixelTransition::NOISE, progress))) / (120 * 90);
    EXPECT_NEAR(share, 0.71 * (1.2 * progress - 0.12), 0.06) << progress;
  }
}

TEST(Composite, LandsInItsViewport) {
  const Frame whole = drawItems(kRedAndGreen);
  const Frame moved =
      composited(R"({"texture": "a", "viewport": {"x": 70, "y": 10, "width": 30, "height": 20}})");
  EXPECT_EQ(inkIn(moved), 600);
  EXPECT_EQ(pixelAt(moved, 99, 29), pixelAt(whole, 29, 19));
  const Frame shrunk = composited(
      R"({"texture": "a", "viewport": {"x": 70, "width": 40, "height": 30}, "contentSize": [120, 90]})");
  EXPECT_EQ(inkIn(shrunk), 1200);
  EXPECT_EQ(pixelAt(shrunk, 109, 29), pixelAt(whole, 118, 88));
  EXPECT_EQ(inkIn(composited(R"({"texture": "a", "contentSize": [7]})")), 120 * 90);
  EXPECT_EQ(inkIn(composited(R"({"texture": "a", "hidden": true})")), 0);
}

TEST(Composite, IsTransformedInItsOwnSpaceWithYUp) {
  const Frame raised = composited(R"({"texture": "b", "transform": [0.5, 0, 0, 0.2, 0, 0.8]})");
  EXPECT_EQ(inkIn(raised), 60 * 18);
  EXPECT_EQ(pixelAt(raised, 30, 0)[3], 255);
  const Frame turned = composited(
      R"({"texture": "b", "viewport": {"x": 40, "y": 25, "width": 40, "height": 40}, "transform": [0.8, 0.6, -0.6, 0.8, 0, 0]})");
  EXPECT_NEAR(inkIn(turned), 1600, 1);
}

TEST(Composite, FadesAndBlends) {
  const auto twice = [](const char* fields) {
    return pixelAt(composited(fmt::format(R"({{"texture": "b"}}, {{"texture": "b", {}}})", fields)), 5, 5)[0];
  };
  EXPECT_EQ(twice(R"("blend": "ADD", "alpha": 128)"), 96);
  EXPECT_EQ(twice(R"("blend": "MULTIPLY")"), 16);
  EXPECT_EQ(twice(R"("blend": "SCREEN")"), 112);
  EXPECT_EQ(pixelAt(composited(R"({"texture": "b", "alpha": 51})"), 5, 5), (std::array{64, 64, 64, 51}));
}

TEST(Composite, SharpensByContrast) {
  const std::string edge =
      rectItem(0, 0, 120, 90, R"("color": "#ccc")") + ',' + rectItem(0, 0, 60, 90, R"("color": "#666")");
  const Frame frame = drawOnCpu(texturesOf(edge, "", 0, 0, R"({"texture": "a", "sharpness": 1})"));
  const double weight = -0.4 / (8 - 3 * 0.2);
  EXPECT_NEAR(pixelAt(frame, 59, 40)[0], (102 + weight * 510) / (1 + 4 * weight), 0.5);
  EXPECT_EQ(pixelAt(frame, 58, 40)[0], 102);
}

TEST(Textures, HoldLightInAnHdrScene) {
  v1::Scene direct = sceneOf(120, 90, "#406080", kDiscs);
  v1::Scene held = texturesOf(kDiscs, "", 0, 0);
  held.mutable_layers(0)->mutable_items(0)->mutable_textures()->mutable_textures(0)->set_background(
      "#406080");
  for (v1::Scene* scene : {&direct, &held}) {
    scene->set_hdr(true);
    scene->mutable_layers(0)->mutable_items(0)->set_intensity(2);
  }
  EXPECT_EQ(digestOf(held), digestOf(direct));
}

TEST(Textures, NameABadField) {
  EXPECT_THAT(
      [] { composited(R"({"texture": "c"})"); },
      FailsWith(ErrorCode::BadInput, R"(textures.composites[0].texture: no earlier texture is named "c")"));
  EXPECT_THAT(
      [] { drawOnCpu(texturesOf("", R"({"quads": {"centers": [1]}})", 0, 0)); },
      FailsWith(ErrorCode::BadInput, "layers[0].items[0].textures.textures[1].group.items[0].quads.centers"));
}

}  // namespace
}  // namespace karat::test
