// What each post step must do to the light.
#include <gmock/gmock.h>

#include <set>

#include "kernel/draw/digest.h"
#include "oracle/scan/scene_background.h"
#include "tests/kernel/post/light.h"

namespace karat::test {
namespace {

v1::Scene postScene(const std::string& steps, const std::string& items, const char* background = "#000",
                    uint32_t width = 64, uint32_t height = 48) {
  return sceneWith(fmt::format(R"("hdr": true, "background": "{}", "post": [{}])", background, steps), items,
                   width, height);
}

std::string blurBy(double sigma) { return fmt::format(R"({{"blur": {{"sigma": [{}]}}}})", sigma); }

TEST(PostBlur, ConservesEnergyAnywhereInTheFrame) {
  Dice dice(5);
  for (const double sigma : {0.4, 1.0, 3.3, 10.0, 17.0, 45.0, 300.0}) {
    for (const auto& [x, y] : {std::pair{0U, 0U}, {128, 94}, {dice.below(128), dice.below(94)}}) {
      const Frame frame =
          drawLight(postScene(blurBy(sigma), patch(x, y, 3, 3, "#fff", 1000), "#000", 131, 97));
      EXPECT_NEAR(totalLight(frame), 9000, 9000 * 0.002) << "sigma " << sigma << " at " << x << ", " << y;
    }
  }
}

TEST(PostBlur, IsAGaussianOnEachAxis) {
  for (const auto& [across, down] : {std::pair{2.0, 2.0}, {9.0, 0.0}, {13.0, 21.0}}) {
    const std::string step = fmt::format(R"({{"blur": {{"sigma": [{}, {}]}}}})", across, down);
    const Frame frame = drawLight(postScene(step, patch(0, 0, 70, 81, "#fff", 1), "#000", 150, 170));
    const auto share = [](double inside, double sigma) {
      double covered = 0;
      double whole = 0;
      for (int offset = -100; offset <= 100; ++offset) {
        const double weight = std::exp(-0.5 * offset * offset / (sigma * sigma + 1e-9));
        whole += weight;
        if (offset < inside) covered += weight;
      }
      return covered / whole;
    };
    double worst = 0;
    for (uint32_t x = 0; x < frame.width; ++x) {
      const double ofColumn = share(69.5 - x, across);
      for (uint32_t y = 0; y < frame.height; y += 7)
        worst = std::max(worst, std::abs(lightAt(frame, x, y)[0] - ofColumn * share(80.5 - y, down)));
    }
    EXPECT_LT(worst, 1 / 255.0) << step;
  }
}

TEST(PostBlur, LeavesAnEvenFrameAsItIs) {
  const v1::Scene scene = postScene(fmt::format(R"({}, {{"sharpen": {{}}}})", blurBy(900)), "", "#3a7bd5");
  EXPECT_EQ(digest(drawOnCpu(scene).view()), digest(drawOnCpu(sceneOf(64, 48, "#3a7bd5", "")).view()));
  EXPECT_EQ(wordsAt(drawAs(v1::RGBA16, scene), 0, 47)[3], 65535);
}

TEST(Bloom, AddsItsShareOfTheLightOverTheThreshold) {
  for (const double radius : {0.0, 5.0, 24.0, 40.0, 200.0, 700.0}) {
    const std::string step =
        fmt::format(R"({{"bloom": {{"threshold": 2, "strength": 0.5, "radius": {}}}}})", radius);
    const Frame frame = drawLight(postScene(step, patch(50, 41, 5, 4, "#fff", 102), "#000", 128, 128));
    EXPECT_NEAR(totalLight(frame), 20 * (102 + 0.5 * 100), 10) << radius;
  }
}

TEST(Bloom, LeavesDimThingsAlone) {
  const std::string dim = patch(20, 20, 9, 9, "#fff", 0.49);
  EXPECT_EQ(digest(drawLight(postScene(R"({"bloom": {}})", dim)).view()),
            digest(drawLight(postScene("", dim)).view()));
}

TEST(Bloom, IsTheSumOfFiveGaussiansAtAnyScale) {
  for (const double scale : {1.0, 2.5}) {
    v1::View view;
    view.set_format(v1::RGBA16F);
    view.set_scale(scale);
    const Frame frame = drawOnCpu(postScene(R"({"bloom": {"threshold": 0, "strength": 1, "radius": 48}})",
                                            patch(198, 0, 4, 8, "#fff", 100), "#000", 400, 8),
                                  view);
    for (int away = 4; away < 90; away += 3) {
      const auto pixel = static_cast<uint32_t>((200 + away) * scale);
      const double distance = (pixel + 0.5) / scale - 200;
      double wanted = 0;
      for (const double sigma : {3, 6, 12, 24, 48})
        wanted += 10 * (std::erf((distance + 2) / (sigma * M_SQRT2)) -
                        std::erf((distance - 2) / (sigma * M_SQRT2)));
      EXPECT_NEAR(lightAt(frame, pixel, 3)[0], wanted, 0.1 * wanted) << scale << ", " << away;
      EXPECT_NEAR(lightAt(frame, frame.width - 1 - pixel, 3)[0], lightAt(frame, pixel, 3)[0], 0.1 * wanted);
    }
  }
}

TEST(Bloom, WorksOnAnEightBitSceneAndShowsOnATransparentOne) {
  const std::string disc = R"({"quads": {"centers": [32, 24], "radius": [6], "color": ["#22d3ee"]}})";
  const std::string bloom = R"("post": [{"bloom": {"radius": 16}}])";
  const auto halo =
      pixelAt(drawOnCpu(sceneWith(fmt::format(R"({}, "background": "#000")", bloom), disc)), 42, 24);
  EXPECT_GT(halo[2], 20);
  EXPECT_LT(halo[0], halo[2] / 4);
  const auto clear = pixelAt(drawOnCpu(sceneWith(bloom, disc)), 40, 24);
  EXPECT_GT(clear[3], 3);
  EXPECT_EQ(clear[2], 255);
}

using Rgb = std::array<double, 3>;

Rgb times(const std::array<Rgb, 3>& rows, const Rgb& colour) {
  Rgb result{};
  for (size_t i = 0; i < 9; ++i) result[i / 3] += rows[i / 3][i % 3] * colour[i % 3];
  return result;
}

// The curves as their authors give them, in double precision.
Rgb published(const std::string& curve, Rgb colour) {
  if (curve == "REINHARD") {
    for (double& x : colour) x /= 1 + x;
  } else if (curve == "ACES") {
    colour =
        times({{{0.59719, 0.35458, 0.04823}, {0.076, 0.90834, 0.01566}, {0.0284, 0.13383, 0.83777}}}, colour);
    for (double& x : colour)
      x = (x * x + 0.0245786 * x - 0.000090537) / (0.983729 * x * x + 0.432951 * x + 0.238081);
    colour =
        times({{{1.60475, -0.53108, -0.07367}, {-0.10208, 1.10813, -0.00605}, {-0.00327, -0.07276, 1.07602}}},
              colour);
    for (double& x : colour) x = std::clamp(x, 0.0, 1.0);
  } else if (curve == "AGX") {
    colour = times({{{0.842479062, 0.0784336, 0.079223745},
                     {0.042328242, 0.878468636, 0.079166127},
                     {0.042375655, 0.0784336, 0.879142974}}},
                   colour);
    for (double& x : colour) {
      const double t = std::clamp((std::log2(x) + 12.47393) / (4.026069 + 12.47393), 0.0, 1.0);
      x = 0;
      for (const double term : {15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232}) x = x * t + term;
    }
    colour = times({{{1.196879005, -0.098020881, -0.099029744},
                     {-0.052896852, 1.15190313, -0.098961177},
                     {-0.052971636, -0.09804345, 1.151073673}}},
                   colour);
    for (double& x : colour) x = std::pow(std::clamp(x, 0.0, 1.0), 2.2);
  }
  return colour;
}

class ToneCurve : public testing::TestWithParam<std::string> {
 protected:
  static constexpr uint32_t kSteps = 1900;

  // From 2^-14 to 2^15.7, in rows of white, orange and blue.
  static v1::Scene ramp() {
    v1::Scene scene = postScene("", "", "#000", kSteps, 3);
    for (uint32_t x = 0; x < kSteps; ++x) {
      v1::Item& item = *scene.mutable_layers(0)->add_items();
      item.set_intensity(std::exp2(-14 + x / 64.0));
      v1::Quads& quads = *item.mutable_quads();
      for (const double number : {x + 0.5, 0.5, x + 0.5, 1.5, x + 0.5, 2.5}) quads.add_centers(number);
      for (const char* colour : {"#fff", "#f80", "#13f"}) quads.add_color(colour);
      quads.add_radius(0.5);
      quads.add_aa(0);
    }
    return scene;
  }

  static Frame mapped(v1::Scene scene) {
    scene.MergeFrom(sceneFromJson(fmt::format(R"({{"post": [{{"toneMap": "{}"}}]}})", GetParam())));
    return drawLight(scene);
  }
};

TEST_P(ToneCurve, MatchesItsPublishedForm) {
  const Frame before = drawLight(ramp());
  const Frame after = mapped(ramp());
  for (uint32_t y = 0; y < 3; ++y) {
    for (uint32_t x = 0; x < kSteps; ++x) {
      const Colour light = lightAt(before, x, y);
      const Rgb wanted = published(GetParam(), {light[0], light[1], light[2]});
      for (int c = 0; c < 3; ++c)
        ASSERT_NEAR(lightAt(after, x, y)[c], wanted[c], wanted[c] * 1.2 * kHalfError + 2e-6)
            << x << ", " << y;
    }
  }
}

TEST_P(ToneCurve, NeverFalls) {
  const Frame frame = mapped(ramp());
  for (uint32_t x = 1; x < kSteps; ++x) {
    for (int c = 0; c < 3; ++c) ASSERT_GE(lightAt(frame, x, 0)[c], lightAt(frame, x - 1, 0)[c]) << x;
  }
  EXPECT_LT(lightAt(frame, 0, 0)[1], 1e-4);
  EXPECT_GT(lightAt(frame, kSteps - 1, 0)[1], 0.99);
}

INSTANTIATE_TEST_SUITE_P(All, ToneCurve, testing::Values("NONE", "REINHARD", "ACES", "AGX"),
                         [](const auto& test) { return test.param; });

// ACES shows a grey card at about a tenth of white, and AgX encodes it as about a half.
TEST(ToneMap, PutsMiddleGreyWhereItBelongs) {
  const auto grey = [](const char* curve) {
    const std::string step = fmt::format(R"({{"toneMap": "{}"}})", curve);
    return lightAt(drawLight(postScene(step, patch(0, 0, 8, 8, "#fff", 0.18))), 4, 4)[1];
  };
  EXPECT_NEAR(grey("REINHARD"), 0.18 / 1.18, 1e-4);
  EXPECT_NEAR(grey("ACES"), 0.104, 0.003);
  EXPECT_NEAR(std::pow(grey("AGX"), 1 / 2.2), 0.5, 0.005);
}

TEST(ToneMap, SeesStraightColourAndStepsRunInOrder) {
  const auto through = [](const char* steps) {
    const std::string veil = withIntensity(3, rectItem(0, 0, 8, 8, R"("color": "#fff", "opacity": 0.5)"));
    return lightAt(drawLight(postScene(steps, veil, "transparent")), 4, 4);
  };
  EXPECT_THAT(through(R"({"toneMap": "REINHARD"}, {"exposure": 2})"),
              testing::ElementsAre(1.5, 1.5, 1.5, 0.5));
  EXPECT_NEAR(through(R"({"exposure": 2}, {"toneMap": "REINHARD"})")[0], 0.5 * 12 / 13, 3e-4);
}

TEST(Vignette, DarkensEvenlyTowardTheCorners) {
  const Frame frame =
      drawLight(postScene(R"({"vignette": {"amount": 0.8, "start": 0.5}})", "", "#fff", 200, 100));
  EXPECT_EQ(lightAt(frame, 140, 70)[0], 1);
  EXPECT_NEAR(lightAt(frame, 0, 0)[0], 0.2, 0.002);
  for (uint32_t y = 1; y < 50; ++y) {
    EXPECT_GE(lightAt(frame, 2 * y, y)[0], lightAt(frame, 2 * y - 2, y - 1)[0]);
    EXPECT_NEAR(lightAt(frame, 2 * y, y)[0], lightAt(frame, 199 - 2 * y, 99 - y)[0], 1e-3);
  }
  EXPECT_EQ(lightAt(frame, 0, 0)[3], 1);
}

TEST(Sharpen, AddsWhatABlurTakesAway) {
  const std::string edge =
      fmt::format("{}, {}", patch(0, 0, 64, 48, "#fff", 0.4), patch(0, 0, 30, 48, "#fff", 0.6));
  const Frame plain = drawLight(postScene("", edge));
  const Frame soft = drawLight(postScene(blurBy(2), edge));
  const Frame sharp = drawLight(postScene(R"({"sharpen": {"amount": 1.5, "sigma": 2}})", edge));
  EXPECT_GT(lightAt(sharp, 29, 9)[0], 0.7);
  for (uint32_t x = 0; x < 64; ++x)
    EXPECT_NEAR(lightAt(sharp, x, 9)[0], 2.5 * lightAt(plain, x, 9)[0] - 1.5 * lightAt(soft, x, 9)[0], 1e-3);
}

TEST(Grain, HasItsStrengthKeepsTheMeanAndFollowsItsSeed) {
  const auto grained = [](const char* fields, double time = 0) {
    v1::View view;
    view.set_time(time);
    return drawOnCpu(
        postScene(fmt::format(R"({{"grain": {{"amount": 0.04, {}}}}})", fields), "", "#808080", 128, 128),
        view);
  };
  const Frame frame = grained(R"("seed": 1)");
  double sum = 0;
  double squares = 0;
  double withNeighbour = 0;
  for (uint32_t i = 0; i < 128 * 128; ++i) {
    const double noise = pixelAt(frame, i % 128, i / 128)[0] - 128;
    sum += noise;
    squares += noise * noise;
    withNeighbour += noise * (pixelAt(frame, (i + 1) % 128, i / 128)[0] - 128);
  }
  EXPECT_NEAR(sum / (128 * 128), 0, 0.8);
  EXPECT_NEAR(std::sqrt(squares / (128 * 128)), 0.04 * 255, 1);
  EXPECT_NEAR(withNeighbour / squares, 0, 0.03);

  EXPECT_EQ(digest(grained(R"("seed": 1)", 3).view()), digest(frame.view()));
  const std::set<std::string> digests{digest(frame.view()), digest(grained(R"("seed": 2)").view()),
                                      digest(grained(R"("seed": 1, "animated": true)", 1).view()),
                                      digest(grained(R"("seed": 1, "animated": true)", 2).view())};
  EXPECT_EQ(digests.size(), 4U);
}

TEST(Dither, TurnsBandsIntoNoiseWithTheRightMean) {
  const std::string ramp = rectItem(0, 0, 32, 600, R"("linear": {"x1": 32, "stops": [{"color": "#404040"},
      {"offset": 1, "color": "#424242"}]})");
  for (const char* hdr : {"true", "false"}) {
    const std::string fields =
        fmt::format(R"("hdr": {}, "background": "#123456", "post": [{{"dither": {{}}}}])", hdr);
    const Frame frame = drawOnCpu(sceneWith(fields, ramp, 33, 600));
    for (uint32_t x = 0; x < 32; ++x) {
      double sum = 0;
      for (uint32_t y = 0; y < 600; ++y) sum += pixelAt(frame, x, y)[1];
      EXPECT_NEAR(sum / 600, 64 + (x + 0.5) / 16, 0.08) << x;
    }
  }
}

TEST(Post, TheScanTakesTheBackgroundAsItIsShown) {
  const v1::Scene scene = postScene(R"({"bloom": {}}, {"exposure": 1}, {"toneMap": "AGX"})", "", "#c0d0e8");
  const auto [red, green, blue, alpha] = pixelAt(drawOnCpu(scene), 20, 20);
  EXPECT_NE(red, 0xc0);
  EXPECT_EQ(sceneBackground(scene, {}), static_cast<uint32_t>(red << 24 | green << 16 | blue << 8 | alpha));
}

}  // namespace
}  // namespace karat::test
