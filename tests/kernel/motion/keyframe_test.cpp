// Easings, tracks, envelopes, and what they do to items and cameras.
#include <gmock/gmock.h>

#include "kernel/base/portable_math.h"
#include "kernel/message/read.h"
#include "kernel/scene/motion/animated_camera.h"
#include "kernel/scene/motion/easing.h"
#include "kernel/scene/motion/timeline.h"
#include "tests/kernel/motion/moments.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

using Key = v1::Keyframe;

template <typename Message>
Message fromJson(const std::string& json) {
  Message message;
  readJson(json, message);
  return message;
}

double rotationAt(const std::string& fields, double time) {
  const auto animation = fromJson<v1::Animation>(fmt::format("{{{}}}", fields));
  return Timeline(animation, time, {&animation.rotate()}).number("rotate", animation.rotate());
}

std::string animatedDot(const std::string& animation, const std::string& more = "") {
  return fmt::format(
      R"({{"quads": {{"centers": [30, 20], "radius": [8], "color": ["red"]}}, {} "animation": {{{}}}}})",
      more, animation);
}

TEST(PortableLog, AgreesWithTheLibrarys) {
  EXPECT_EQ(portable::log(1), 0);
  Dice dice(1);
  for (int i = 0; i < 2000; ++i) {
    const double x = std::exp(dice.between(-1, 1) * dice.pick({0.01, 1.0, 600.0}));
    EXPECT_NEAR(portable::log(x), std::log(x), 1e-15 * std::abs(std::log(x)));
  }
}

TEST(Easing, RunsFromZeroToOneWithoutJumps) {
  for (int number = 0; number < Key::Easing_ARRAYSIZE; ++number) {
    const auto easing = static_cast<Key::Easing>(number);
    SCOPED_TRACE(Key::Easing_Name(easing));
    EXPECT_EQ(ease(easing, 0), 0);
    EXPECT_EQ(ease(easing, 1), 1);
    double longestStep = 0;
    double lowestStep = 0;
    double furthestOut = 0;
    for (int i = 1; i <= 1000; ++i) {
      const double value = ease(easing, i / 1000.0);
      const double step = value - ease(easing, (i - 1) / 1000.0);
      longestStep = std::max(longestStep, std::abs(step));
      lowestStep = std::min(lowestStep, step);
      furthestOut = std::max({furthestOut, value - 1, -value});
    }
    EXPECT_EQ(longestStep > 0.02, easing == Key::STEP);
    EXPECT_EQ(lowestStep < 0, easing >= Key::BACK_IN && easing <= Key::BOUNCE_IN_OUT);
    EXPECT_EQ(furthestOut > 1e-12, easing >= Key::BACK_IN && easing <= Key::ELASTIC_IN_OUT);
  }
}

TEST(Easing, MatchesTheUsualFormulas) {
  for (int step = 0; step < 50; ++step) {
    const double x = 0.013 + 0.02 * step;
    EXPECT_NEAR(ease(Key::CUBIC_IN_OUT, x), x < 0.5 ? 4 * x * x * x : 1 - std::pow(2 - 2 * x, 3) / 2, 1e-12);
    EXPECT_NEAR(ease(Key::BACK_OUT, x), 1 + 2.70158 * std::pow(x - 1, 3) + 1.70158 * std::pow(x - 1, 2),
                1e-12);
    EXPECT_NEAR(ease(Key::ELASTIC_OUT, x), std::exp2(-10 * x) * std::sin((10 * x - 0.75) * 2 * kPi / 3) + 1,
                1e-12);
  }
  for (const double touch : {1, 2}) EXPECT_NEAR(ease(Key::BOUNCE_OUT, touch / 2.75), 1, 1e-12);
  EXPECT_NEAR(ease(Key::BOUNCE_OUT, 1.5 / 2.75), 0.75, 1e-12);
  EXPECT_NEAR(ease(Key::BOUNCE_OUT, 2.25 / 2.75), 0.9375, 1e-12);
  EXPECT_NEAR(ease(Key::BOUNCE_OUT, 2.625 / 2.75), 0.984375, 1e-12);
}

TEST(Track, HoldsItsEndsJumpsAndRepeats) {
  const std::string track = R"("rotate": [{"time": 1, "value": [10]}, {"time": 3, "value": [30]},
                                          {"time": 3, "value": [50]}, {"time": 4, "value": [0]}])";
  for (const auto& [time, value] : {std::pair{-5.0, 10}, {1, 10}, {2, 20}, {3, 50}, {3.5, 25}, {1e9, 0}})
    EXPECT_EQ(rotationAt(track, time), value) << time;
  EXPECT_EQ(rotationAt(track + R"(, "repeat": "LOOP")", 4e9 + 2), 20);
  EXPECT_EQ(rotationAt(track + R"(, "repeat": "ALTERNATE")", 4.5), 25);
  EXPECT_EQ(rotationAt(track + R"(, "delay": 7)", 9), 20);
}

TEST(Track, DampsAsAChaseInSmallStepsDoes) {
  const std::string track =
      R"("rotate": [{"value": [0]}, {"time": 0.25, "value": [100], "easing": "DAMPED", "rate": 4},
                                          {"time": 0.5, "value": [-40], "easing": "DAMPED", "rate": 4}])";
  double chaser = 0;
  for (int step = 0; step < 64; ++step) {
    chaser += ((step < 8 ? 100 : -40) - chaser) * (1 - std::exp(-4.0 / 32));
    EXPECT_NEAR(rotationAt(track, (step + 1) / 32.0), chaser, 1e-9);
  }
}

TEST(Envelope, PulsesAndStrobes) {
  const auto level = [](const char* json, double time) {
    return Swing(fromJson<v1::Envelope>(json), time, 1).level(0);
  };
  EXPECT_EQ(level(R"({"period": 2, "low": 0.5})", 6), 1);
  EXPECT_EQ(level(R"({"period": 2, "low": 0.5})", 0.5), 0.75);
  EXPECT_EQ(level(R"({"period": 2, "low": 0.5, "phase": [0.25]})", 0.5), 0.5);
  EXPECT_EQ(level(R"({"kind": "STROBE", "duty": 0.25})", -0.8), 1);
  EXPECT_EQ(level(R"({"kind": "STROBE", "duty": 0.25})", 0.25), 0);
  EXPECT_EQ(alphaAt(itemsAt(animatedDot(R"("envelope": {"low": 0.2})"), 0.5), 30, 20), 51);
}

TEST(AnimatedItem, IsTheStillItemOfThatMoment) {
  const std::string moving = animatedDot(R"("origin": [20, 20],
      "translate": [{"value": [0, 0]}, {"time": 2, "value": [40, 20]}], "rotate": [{"value": [0]}, {"time": 2, "value": [180]}],
      "scale": [{"value": [1]}, {"time": 2, "value": [3, 3]}], "opacity": [{"value": [1]}, {"time": 2, "value": [0]}],
      "color": [{"color": "#000"}, {"time": 2, "color": "#00c864"}])");
  EXPECT_EQ(digestAt(moving, 1),
            digestAt(groupItem(R"("opacity": 0.5)",
                               R"({"quads": {"centers": [40, 50], "radius": [16], "color": ["#006432"]}})")));
}

TEST(AnimatedItem, ScrollsUnderAClipThatStaysAndMovesWithOneThatGoes) {
  const std::string clip = R"("clip": {"x": 0, "y": 0, "width": 30, "height": 90},)";
  const Frame scrolled = itemsAt(animatedDot(R"("scroll": [{"value": [-4, -30]}])", clip));
  EXPECT_EQ(alphaAt(scrolled, 29, 50), 255);
  EXPECT_EQ(alphaAt(scrolled, 30, 50), 0);
  const Frame moved = itemsAt(animatedDot(R"("translate": [{"value": [4, 30]}])", clip));
  EXPECT_EQ(alphaAt(moved, 33, 50), 255);
  EXPECT_EQ(alphaAt(moved, 34, 50), 0);
}

TEST(AnimatedItem, KeepsItsBlendModeAsItFades) {
  const std::string red = rectItem(0, 0, 50, 50, R"("color": "red")");
  const auto over = [&](const std::string& item) { return digest(drawItems(item, "#4080c0").view()); };
  EXPECT_EQ(
      over(fmt::format(
          R"({{"group": {{"blend": "MULTIPLY", "items": [{}]}}, "animation": {{"opacity": [{{"value": [0.5]}}]}}}})",
          red)),
      over(groupItem(R"("blend": "MULTIPLY", "opacity": 0.5)", red)));
}

TEST(AnimatedColour, MixesPremultipliedAndLeavesTheSceneAlone) {
  const std::string fade = R"("color": [{"color": "transparent"}, {"time": 2, "color": "lime"}])";
  const v1::Scene scene =
      sceneFromJson(fmt::format(R"({{"width": 40, "height": 20, "animatedPalette": {{"fade": {{{0}}}}},
      "layers": [{{"items": [{1}, {{"path": {{"rect": {{"x": 20, "width": 20, "height": 20}}, "fill": {{"color": "red"}}}},
                                   "animation": {{{0}}}}}]}}]}})",
                                fade, rectItem(0, 0, 20, 20, R"("color": "fade")")));
  const std::string before = scene.SerializeAsString();
  const Frame frame = drawAt(scene, 1);
  for (const uint32_t x : {10, 30}) EXPECT_THAT(pixelAt(frame, x, 10), testing::ElementsAre(0, 255, 0, 128));
  EXPECT_EQ(scene.SerializeAsString(), before);
}

TEST(AnimatedCamera, ZoomsByEqualRatiosAndRestsExactly) {
  const auto camera = fromJson<v1::Camera>(R"({"flat": {"rotation": 7}, "animation": {
      "zoom": [{"value": [0.3]}, {"time": 2, "value": [30]}], "target": [{"value": [0, 0]}, {"time": 2, "value": [8, 4]}]}})");
  EXPECT_NEAR(cameraAt(camera, 1).flat().zoom(), 3, 1e-12);
  EXPECT_EQ(cameraAt(camera, 5).flat().zoom(), 30);
  EXPECT_THAT(cameraAt(camera, 1).flat().target(), testing::ElementsAre(4, 2));
  EXPECT_EQ(cameraAt(camera, 1).flat().rotation(), 7);
}

TEST(AnimatedCamera, DrawsWhatAStillOneDoesAtThatMoment) {
  const auto through = [](const char* camera) {
    return digest(
        drawAt(sceneFromJson(fmt::format(R"({{"width": 60, "height": 60, "cameras": {{"eye": {}}}, "layers": [
        {{"camera": "eye", "items": [{{"lines3d": {{"points": [0,0,0, 3,2,1], "color": ["red"]}}}}]}}]}})",
                                         camera)),
               1)
            .view());
  };
  const std::string moving = through(
      R"({"orbit": {"distance": 9}, "animation": {"azimuth": [{"value": [0]}, {"time": 2, "value": [80]}]}})");
  EXPECT_EQ(moving, through(R"({"orbit": {"distance": 9, "azimuth": 40}})"));
  EXPECT_NE(moving, through(R"({"orbit": {"distance": 9}})"));
}

TEST(Keyframes, AreCheckedAtEveryTimeAndNamedInErrors) {
  for (const auto& bad : std::initializer_list<std::pair<const char*, const char*>>{
           {R"("opacity": [{"value": [1]}, {"time": 9, "value": [2]}])",
            "opacity[1].value[0]: 2 is not between 0 and 1"},
           {R"("rotate": [{"time": 2, "value": [1]}, {"time": 1, "value": [2]}])",
            "rotate[1].time: 1 is before"},
           {R"("scroll": [{"value": [1]}])", "scroll[0].value: has 1 numbers, but takes 2"},
           {R"("color": [{"color": "rouge"}])", R"(color[0].color: "rouge" is not a colour)"},
           {R"("rotate": [{"value": [1], "rate": 3}])", "rotate[0].rate: is only for"},
           {R"("envelope": {"period": 0})", "envelope.period: 0 must be more than 0"}}) {
    EXPECT_THAT([&] { itemsAt(animatedDot(bad.first)); },
                FailsWith(ErrorCode::BadInput, fmt::format("layers[0].items[0].animation.{}", bad.second)));
  }
  const std::string badInside = R"({"animation": {"scroll": [{"value": [1, 1]}]}, "group": {"items": [
      {"animation": {}, "quads": {"centers": [1, 1], "radius": [-1], "color": ["red"]}}]}})";
  EXPECT_THAT([&] { itemsAt(badInside); },
              FailsWith(ErrorCode::BadInput, "layers[0].items[0].group.items[0].quads.radius[0]: -1"));
}

}  // namespace
}  // namespace karat::test
