// What holds for every decoration, and what each is meant to do.
#include <gmock/gmock.h>

#include <regex>

#include "kernel/draw/geometry.h"
#include "kernel/scene/lower.h"
#include "tests/kernel/motion/moments.h"
#include "tests/support/errors.h"
#include "tests/support/random_decor.h"

namespace karat::test {
namespace {

v1::Scene decorationScene(uint32_t kind, uint64_t seed, bool keyframes) {
  v1::Scene scene = sceneOf(kDecorSide, kDecorSide, "", randomDecoration(kind, seed));
  if (!keyframes) scene.mutable_layers(0)->mutable_items(0)->clear_animation();
  return scene;
}

Point centreOfInk(const Frame& frame) {
  Point sum;
  for (uint32_t y = 0; y < frame.height; ++y) {
    for (uint32_t x = 0; x < frame.width; ++x)
      sum = sum + Point{x + 0.5, y + 0.5} * (alphaAt(frame, x, y) / 255.0);
  }
  return sum * (1 / inkIn(frame));
}

class EveryDecoration : public testing::TestWithParam<uint32_t> {};

TEST_P(EveryDecoration, PutsNoInkOutsideItsClipAndChangesNoneInside) {
  double inkCutOff = 0;
  for (uint64_t seed = 0; seed < 4; ++seed) {
    const bool onLayer = seed % 2 == 0;
    v1::Scene scene = decorationScene(GetParam(), seed, onLayer);
    const Frame whole = drawAt(scene, 0.7);
    v1::Layer& layer = *scene.mutable_layers(0);
    v1::Rect& clip = onLayer ? *layer.mutable_clip() : *layer.mutable_items(0)->mutable_clip();
    clip.set_x(21);
    clip.set_y(17);
    clip.set_width(23);
    clip.set_height(26);
    const Frame clipped = drawAt(scene, 0.7);
    const auto inside = [](double x, double y) { return x > 21 && x < 44 && y > 17 && y < 43; };
    EXPECT_EQ(
        worstError(clipped,
                   [&](double x, double y) { return inside(x, y) ? std::nullopt : std::optional(Colour{}); }),
        0);
    EXPECT_LE(worstError(clipped,
                         [&](double x, double y) {
                           return inside(x, y) ? std::optional(colourAt(whole, x, y)) : std::nullopt;
                         }),
              1.5)
        << "seed " << seed;
    inkCutOff += inkIn(whole) - inkIn(clipped);
  }
  EXPECT_GT(inkCutOff, 10);
}

TEST_P(EveryDecoration, IsCrispAndStillUnderThePolicyNone) {
  v1::Scene scene = decorationScene(GetParam(), 5, false);
  const std::string full = digest(drawAt(scene, 0.7).view());
  scene.set_effects(v1::Effects::NONE);
  const std::string plain = digest(drawAt(scene, 0.7).view());
  EXPECT_EQ(digest(drawAt(scene, 1.33).view()), plain);
  EXPECT_NE(plain, full);

  // A soft edge is a slope, and enlarged it is still a slope. A crisp one stays a step between level areas.
  const Frame large = drawAt(scene, 0.7, 3);
  const auto rise = [&](uint32_t x, uint32_t y) { return alphaAt(large, x + 1, y) - alphaAt(large, x, y); };
  const auto fall = [&](uint32_t x, uint32_t y) { return alphaAt(large, x, y + 1) - alphaAt(large, x, y); };
  int sloping = 0;
  for (uint32_t y = 0; y + 9 < large.height; y += 3) {
    for (uint32_t x = 0; x + 9 < large.width; x += 3) {
      int across = 0;
      int down = 0;
      for (uint32_t i = 0; i < 8; ++i) {
        across += std::clamp(rise(x + i, y + 4), -1, 1);
        down += std::clamp(fall(x + 4, y + i), -1, 1);
      }
      const int steepest = std::max(std::abs(alphaAt(large, x + 6, y + 4) - alphaAt(large, x + 2, y + 4)),
                                    std::abs(alphaAt(large, x + 4, y + 6) - alphaAt(large, x + 4, y + 2)));
      sloping += std::abs(across) + std::abs(down) >= 12 && steepest < 60 ? 1 : 0;
    }
  }
  EXPECT_EQ(sloping, 0);

  v1::View view;
  view.set_time(0.7);
  view.set_effects(v1::Effects::FULL);
  EXPECT_EQ(digest(drawOnCpu(scene, view).view()), full);
}

TEST_P(EveryDecoration, HasTheSameShareOfInkAtAnyScaleOrSampling) {
  v1::Scene scene = decorationScene(GetParam(), 6, false);
  const double ink = inkIn(drawAt(scene, 0.7, 2));
  EXPECT_NEAR(inkIn(drawAt(scene, 0.7, 4)) / 4, ink, 0.05 * ink);
  scene.set_supersample(2);
  EXPECT_NEAR(inkIn(drawAt(scene, 0.7, 2)), ink, 0.05 * ink);
}

TEST_P(EveryDecoration, DrawsOrRefusesWhateverItsNumbers) {
  Dice dice(GetParam());
  const std::regex number(R"((: |[\[,])(-?[0-9][0-9.]*)(?=[,\]}]))");
  int drawn = 0;
  for (uint64_t seed = 0; seed < 3; ++seed) {
    const std::string item = randomDecoration(GetParam(), seed);
    const std::vector<std::smatch> numbers(std::sregex_iterator(item.begin(), item.end(), number), {});
    for (int round = 0; round < 12; ++round) {
      const std::smatch& chosen = numbers[dice.below(numbers.size())];
      std::string odd = item;
      odd.replace(chosen.position(2), chosen.length(2),
                  dice.pick({"0", "-1", "1e-300", "1e-9", "1e15", "-1e99", "1e100"}));
      try {
        drawAt(sceneOf(kDecorSide, kDecorSide, "", odd), dice.pick({0.0, 0.7, -3.0, 1e99}));
        ++drawn;
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr("layers")) << odd;
      }
    }
  }
  EXPECT_GT(drawn, 0);
}

INSTANTIATE_TEST_SUITE_P(Kinds, EveryDecoration, testing::Range(0U, kDecorKinds));

TEST(Halo, FadesWithoutBandsToNothingAtItsReach) {
  const Frame frame = itemsAt(R"({"halo": {"centers": [60.5, 45.5], "radius": [10], "color": ["cyan"]}})");
  EXPECT_GT(alphaAt(frame, 70, 45), 80);
  EXPECT_EQ(alphaAt(frame, 100, 45), 0);
  EXPECT_GT(alphaAt(frame, 95, 45), 0);
  for (uint32_t x = 60; x < 100; ++x)
    EXPECT_THAT(alphaAt(frame, x, 45) - alphaAt(frame, x + 1, 45),
                testing::AllOf(testing::Ge(0), testing::Le(14)));
}

TEST(ContactShadow, FallsBelowItsMarker) {
  const Point centre = centreOfInk(itemsAt(R"({"contactShadow": {"centers": [60, 40], "radius": [12]}})"));
  EXPECT_NEAR(centre.x, 60, 0.01);
  EXPECT_THAT(centre.y - 40, testing::AllOf(testing::Gt(1.5), testing::Lt(12 * 0.35)));
}

TEST(Traffic, MovesAtItsSpeedTowardTheEnd) {
  for (const char* item :
       {R"({"marchingDashes": {"points": [-100, 45, 300, 45], "color": "red", "speed": 20}})",
        R"({"flow": {"d": "M-100 45H300", "color": "red", "speed": 20, "spacing": 30}})",
        R"({"graph": {"nodes": {"quads": {"centers": [-100, 45, 300, 45], "radius": [1], "color": ["red"]}},
            "edges": [0, 1], "dashes": {"speed": 20}}})"}) {
    const Frame before = itemsAt(item, 1);
    const Frame after = itemsAt(item, 1.25);
    EXPECT_GT(worstDifference(before, after), 50) << item;
    EXPECT_LE(worstError(after,
                         [&](double x, double y) {
                           return x < 5 ? std::nullopt : std::optional(colourAt(before, x - 5, y));
                         }),
              2)
        << item;
  }
}

TEST(Traffic, CostsOnlyWhatShowsAndIsRefusedBeforeItIsMade) {
  const auto flowWith = [](const char* fields) {
    return sceneOf(
        120, 90, "",
        fmt::format(R"({{"flow": {{"points": [-1e9, 45, 1e9, 45], "color": "red" {}}}}})", fields));
  };
  EXPECT_THAT(lower(flowWith(""), {}).shapes.size(), testing::AllOf(testing::Gt(7U), testing::Lt(40U)));
  EXPECT_THAT([&] { lower(flowWith(R"(, "spacing": 1e-6)"), {}); },
              FailsWith(ErrorCode::OverLimit, "layers[0].items[0].flow: takes the scene over the limit"));
}

TEST(Shockwave, GrowsAndFadesWithinItsTime) {
  const char* wave =
      R"({"shockwave": {"at": [60.5, 45.5], "radius": 40, "color": "red", "start": 1, "duration": 2}})";
  EXPECT_EQ(inkIn(itemsAt(wave, 0.99)), 0);
  EXPECT_EQ(inkIn(itemsAt(wave, 3)), 0);
  const auto brightest = [&](double time) {
    const Frame frame = itemsAt(wave, time);
    std::pair<int, uint32_t> best;
    for (uint32_t x = 60; x < 120; ++x) best = std::max(best, {alphaAt(frame, x, 45), x - 60});
    return best;
  };
  EXPECT_EQ(brightest(2).second, 30U);
  EXPECT_GT(brightest(2.5).second, 35U);
  EXPECT_LT(brightest(2.5).first, brightest(2).first);
}

TEST(Reveal, VeilsAllButItsCircle) {
  const Frame frame =
      itemsAt(R"({"reveal": {"at": [40, 45], "radius": 20, "color": "gold", "veil": "#000c"}})");
  EXPECT_EQ(alphaAt(frame, 40, 45), 0);
  EXPECT_THAT(pixelAt(frame, 119, 0), testing::ElementsAre(0, 0, 0, 0xcc));
}

TEST(Burst, FollowsItsSeedAndFalls) {
  const auto burst = [](int seed) {
    return fmt::format(
        R"({{"burst": {{"at": [60, 30], "color": ["red"], "radius": 20, "size": 1, "count": 300, "seed": {}, "period": 2}}}})",
        seed);
  };
  EXPECT_NE(digestAt(burst(1), 0.5), digestAt(burst(2), 0.5));
  EXPECT_EQ(digestAt(burst(1), 0.5), digestAt(burst(1), 2000.5));
  EXPECT_NEAR(centreOfInk(itemsAt(burst(1), 0.5)).y, 30 + 60 * 0.5 * 0.5 / 2, 2);
  EXPECT_EQ(inkIn(itemsAt(burst(1), 1.5)), 0);
}

TEST(Shimmer, SweepsAcrossAndStaysInItsRectangle) {
  const char* shimmer =
      R"({"shimmer": {"rect": {"x": 10, "y": 30, "width": 100, "height": 20}, "period": 1}})";
  EXPECT_NEAR(centreOfInk(itemsAt(shimmer, 0.5)).x, 60, 0.1);
  EXPECT_GT(centreOfInk(itemsAt(shimmer, 0.7)).x, 85);
  EXPECT_EQ(alphaAt(itemsAt(shimmer, 0.5), 60, 29), 0);
  EXPECT_EQ(inkIn(itemsAt(shimmer, 0)), 0);
}

TEST(IceDrips, HangBelowTheirEdgeAndDrip) {
  const char* drips = R"({"iceDrips": {"at": [10, 20], "width": 100, "length": 20}})";
  EXPECT_EQ(inkIn(itemsAt(fmt::format(R"({{"clip": {{"width": 120, "height": 20}}, {})", drips + 1))), 0);
  EXPECT_NE(digestAt(drips, 0), digestAt(drips, 0.5));
  EXPECT_EQ(digestAt(drips, 0.5), digestAt(drips, 2.5));
}

TEST(Raven, FliesItsCurveAndStaysOnItsPerch) {
  const char* raven = R"({"raven": {"points": [15, 70, 15, 10, 100, 10, 100, 70], "size": 24, "start": 1}})";
  EXPECT_EQ(inkIn(itemsAt(raven, 0.9)), 0);
  EXPECT_LT(lengthOf(centreOfInk(itemsAt(raven, 1)) - Point{15, 70}), 6);
  // It slows as it goes, so it is half way after 0.29 of its time.
  EXPECT_LT(lengthOf(centreOfInk(itemsAt(raven, 1.586)) - Point{57.5, 25}), 6);
  EXPECT_LT(lengthOf(centreOfInk(itemsAt(raven, 3)) - Point{100, 64}), 3);
  EXPECT_EQ(digestAt(raven, 3), digestAt(raven, 99));
}

TEST(PinnedDecorations, StayUprightWhereTheirCameraPutsThem) {
  const auto drawn = [](const char* layer, const char* at) {
    return drawAt(sceneFromJson(fmt::format(R"({{"width": 120, "height": 90, "cameras": {{
        "map": {{"flat": {{"zoom": 10, "rotation": 90}}}}, "eye": {{"orbit": {{"target": [1, 2, 3], "distance": 9, "azimuth": 30}}}}}},
        "layers": [{{{0} "items": [{{"iceDrips": {{"at": {1}, "width": 40}}}}, {{"burst": {{"at": {1}, "color": ["red"]}}}}]}}]}})",
                                            layer, at)),
                  0.2);
  };
  EXPECT_LE(
      worstDifference(drawn(R"("camera": "map", "sizes": "PIXELS",)", "[-1, 2]"), drawn("", "[40, 35]")),
      1.5);
  EXPECT_LE(
      worstDifference(drawn(R"("camera": "eye", "sizes": "PIXELS",)", "[1, 2, 3]"), drawn("", "[60, 45]")),
      1.5);
}

TEST(Decorations, NameTheFieldAtFaultEvenWhileTheyDrawNothing) {
  for (const auto& bad : std::initializer_list<std::pair<const char*, const char*>>{
           {R"("halo": {"centers": [1, 1], "radius": [1]})", "halo.color: is required"},
           {R"("shockwave": {"at": [1], "color": "red", "start": 5})", "shockwave.at: has 1 numbers"},
           {R"("burst": {"at": [1, 1], "color": ["red", "rouge"], "start": 5})", "burst.color[1]:"},
           {R"("flow": {"d": "M0 0 X", "color": "red"})", "flow.d: at offset"},
           {R"("marchingDashes": {"points": [0, 0, 9, 9], "color": "red", "dash": 0})",
            "marchingDashes.dash: 0 must"},
           {R"("glowRect": {"rect": {"width": -1}, "color": "red"})", "glowRect.rect.width: -1"},
           {R"("glowText": {"text": {"text": "a", "fonts": ["none"]}, "color": "red"})",
            "glowText.text.fonts[0]"},
           {R"("raven": {"points": [0, 0, 1, 1, 2, 2], "start": 5})", "raven.points: has 3 points"}}) {
    for (const auto policy : {v1::Effects::FULL, v1::Effects::NONE}) {
      v1::Scene scene = sceneOf(20, 20, "", fmt::format("{{{}}}", bad.first));
      scene.set_effects(policy);
      EXPECT_THAT([&] { drawOnCpu(scene); },
                  FailsWith(ErrorCode::BadInput, fmt::format("layers[0].items[0].{}", bad.second)));
    }
  }
}

}  // namespace
}  // namespace karat::test
