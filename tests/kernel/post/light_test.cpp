// HDR scenes: linear blending, intensity, and the deep formats.
#include "tests/kernel/post/light.h"

#include <gmock/gmock.h>

#include "kernel/draw/digest.h"
#include "kernel/image/encode.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

const std::string kHdrOnBlack = R"("hdr": true, "background": "#000")";

std::string everyGrey() {
  std::string items;
  for (int level = 0; level < 256; ++level) {
    items +=
        fmt::format("{}{}", level == 0 ? "" : ",",
                    rectItem(level, 0, 1, 1, fmt::format(R"json("color": "rgb({0} {0} {0})")json", level)));
  }
  return items;
}

TEST(Hdr, EveryLevelHasItsLightAndComesBackInEachFormat) {
  for (const char* fields :
       {R"("hdr": true)", R"("hdr": false)", R"("post": [{"exposure": 1}, {"exposure": -1}])"}) {
    SCOPED_TRACE(fields);
    const v1::Scene scene = sceneWith(fields, everyGrey(), 256, 1);
    const Frame light = drawLight(scene);
    const Frame bytes = drawOnCpu(scene);
    const Frame words = drawAs(v1::RGBA16, scene);
    for (int level = 0; level < 256; ++level) {
      const double wanted = srgbToLight(level / 255.0);
      EXPECT_NEAR(lightAt(light, level, 0)[0], wanted, wanted * kHalfError * 1.05) << level;
      EXPECT_THAT(pixelAt(bytes, level, 0), testing::ElementsAre(level, level, level, 255));
      const bool throughHalves = scene.hdr() || !scene.post().empty();
      // Just over 0.5 a half is rounded by up to 2^-12, and the curve's slope is 0.66: 10.5 of 65,535.
      EXPECT_NEAR(wordsAt(words, level, 0)[2], level * 257, throughHalves ? 11 : 0);
    }
    EXPECT_THAT(lightAt(light, 255, 0), testing::Each(1));
    EXPECT_THAT(wordsAt(words, 255, 0), testing::Each(65535));
  }
}

TEST(Hdr, HalvesAreRoundedToNearestOverTheirWholeRange) {
  std::string items;
  std::vector<double> wanted;
  for (int step = 0; step < 400; ++step) {
    wanted.push_back(std::exp2(-26 + step * 0.105));
    items += (step == 0 ? "" : ",") + patch(step, 0, 1, 1, "#fff", wanted.back());
  }
  const Frame frame = drawLight(sceneWith(kHdrOnBlack, items, 400, 1));
  for (uint32_t x = 0; x < 400; ++x) {
    const uint16_t half = wordsAt(frame, x, 0)[0];
    const double error = std::abs(floatFromHalf(half) - wanted[x]) - 1e-6 * wanted[x];
    EXPECT_LE(error, std::abs(floatFromHalf(half + 1) - wanted[x])) << wanted[x];
    if (half > 0) {
      EXPECT_LE(error, std::abs(floatFromHalf(half - 1) - wanted[x])) << wanted[x];
    }
  }
}

TEST(Hdr, BlendsInLinearLight) {
  const std::string veil = rectItem(0, 0, 64, 48, R"("color": "#fff", "opacity": 0.5)");
  EXPECT_EQ(lightAt(drawLight(sceneWith(kHdrOnBlack, veil)), 5, 5)[0], 0.5);
  EXPECT_EQ(pixelAt(drawOnCpu(sceneWith(kHdrOnBlack, veil)), 5, 5)[0], 188);
  EXPECT_THAT(lightAt(drawLight(sceneWith(R"("hdr": true)", withIntensity(6, veil))), 5, 5),
              testing::ElementsAre(3, 3, 3, 0.5));
}

TEST(Hdr, SixteenBitsKeepWhatEightRoundAway) {
  const std::string ramp = rectItem(0, 0, 64, 48, R"("linear": {"x1": 64, "stops": [{"color": "#404040"},
      {"offset": 1, "color": "#424242"}]})");
  const Frame frame = drawAs(v1::RGBA16, sceneWith(R"("hdr": false)", ramp));
  for (uint32_t x = 0; x < 64; ++x) EXPECT_NEAR(wordsAt(frame, x, 9)[1], 257 * (64 + (x + 0.5) / 32), 0.51);
}

// Each is drawn in #c08040 wherever it is solid.
std::vector<std::string> itemsOfEveryKind() {
  const std::string fill = R"("color": "#c08040")";
  const std::string stops = R"("stops": [{"color": "#c08040"}, {"offset": 1, "color": "#c08040"}])";
  const std::string solid = rectItem(8, 8, 48, 32, fill);
  return {
      R"({"lines": {"points": [4, 24, 60, 24], "width": [9], "color": ["#c08040"]}})",
      R"({"quads": {"centers": [32, 24], "radius": [12], "rgba": [3229630719]}})",
      solid,
      rectItem(8, 8, 48, 32, fmt::format(R"("linear": {{"x1": 64, {}}})", stops)),
      rectItem(8, 8, 48, 32, fmt::format(R"("sweep": {{{}}})", stops)),
      rectItem(8, 8, 48, 32, R"("image": {"asset": "swatch"})"),
      rectItem(8, 8, 48, 32,
               fmt::format(R"("pattern": {{"tile": {{"width": 60, "height": 60}}, "items": [{}]}})", solid)),
      R"({"image": {"asset": "swatch", "rect": {"x": 12, "y": 4, "width": 40, "height": 40}}})",
      R"({"blurredRect": {"rect": {"x": 8, "y": 8, "width": 48, "height": 32}, "sigma": 2, "color": "#c08040"}})",
      R"({"text": {"text": "█", "x": 32, "y": 24, "size": 40, "align": "CENTER", "anchor": "MIDDLE",
          "fonts": ["mono"], "fill": {"color": "#c08040"}, "glow": {"sigma": [3], "color": "#48c"}}})",
      groupItem(R"("blur": {"sigma": [2], "linearLight": true})", solid),
      groupItem(R"("shadow": {"dx": 30, "sigma": [1], "color": "#c08040"})", rectItem(-10, 8, 30, 32, fill)),
      groupItem(R"("transform": [2, 0, 0, 1, 0, 0])",
                R"({"quads": {"centers": [16, 24], "radius": [12], "aa": [2], "color": ["#c08040"]}})"),
      groupItem(fmt::format(R"("mask": {{"kind": "LUMINANCE", "items": [{}]}})",
                            rectItem(0, 0, 64, 48, R"("color": "#fff")")),
                solid),
      groupItem(R"("blend": "ADD")", solid),
      groupItem(R"("blend": "SCREEN")", solid),
      groupItem(R"("blend": "LIGHTEN")", solid),
      R"({"animation": {"opacity": [{"value": [1]}]}, "quads": {"centers": [32, 24], "radius": [12], "color": ["#c08040"]}})",
      R"({"graph": {"nodes": {"quads": {"centers": [32, 24], "radius": [12], "color": ["#c08040"]}}}})",
  };
}

Frame drawAtIntensity(double intensity, const std::string& item) {
  v1::Scene scene = sceneWith(kHdrOnBlack, withIntensity(intensity, item));
  const Frame swatch = drawOnCpu(sceneOf(4, 4, "#c08040", ""));
  (*scene.mutable_assets())["swatch"].set_data(encodePng(swatch.view()));
  return drawLight(scene);
}

void expectIntensityScales(const std::string& item) {
  const Frame plain = drawAtIntensity(1, item);
  const Frame bright = drawAtIntensity(8, item);
  EXPECT_GT(totalLight(plain), 1);
  double worst = 0;
  for (uint32_t y = 0; y < plain.height; ++y) {
    for (uint32_t x = 0; x < plain.width; ++x) {
      for (int c = 0; c < 3; ++c)
        worst = std::max(worst, std::abs(lightAt(bright, x, y)[c] - 8 * lightAt(plain, x, y)[c]));
    }
  }
  EXPECT_LT(worst, 1e-6);
}

TEST(Intensity, MultipliesTheLightOfEveryKindOfItem) {
  for (const std::string& item : itemsOfEveryKind()) {
    SCOPED_TRACE(item);
    expectIntensityScales(item);
    const Colour middle = lightAt(drawAtIntensity(8, item), 32, 24);
    EXPECT_NEAR(middle[0], 8 * srgbToLight(0xc0 / 255.0), 0.01);
    EXPECT_NEAR(middle[2], 8 * srgbToLight(0x40 / 255.0), 0.001);
  }
  for (const char* item :
       {R"({"glowStroke": {"points": [4, 24, 60, 24], "color": "#22d3ee", "ground": "DARK"}})",
        R"({"glowStroke": {"path": {"d": "M4 24Q30 0 60 24"}, "color": "#22d3ee", "ground": "LIGHT"}})",
        R"({"text": {"text": "💎", "x": 8, "y": 36, "size": 32, "fill": {"color": "#fff"}}})"}) {
    SCOPED_TRACE(item);
    expectIntensityScales(item);
  }
}

TEST(Intensity, MultipliesDownThroughGroupsAndEndsWithItsItem) {
  const std::string inner = groupItem(R"("opacity": 1)", patch(0, 0, 8, 8, "#fff", 3));
  const Frame frame =
      drawLight(sceneWith(kHdrOnBlack, fmt::format("{}, {}", withIntensity(5, inner),
                                                   rectItem(8, 0, 8, 8, R"("color": "#fff")"))));
  EXPECT_EQ(lightAt(frame, 4, 4)[0], 15);
  EXPECT_EQ(lightAt(frame, 12, 4)[0], 1);
}

TEST(Intensity, AddsAndMultipliesPastWhite) {
  const auto blended = [](const char* mode) {
    const std::string top = groupItem(fmt::format(R"("blend": "{}")", mode), patch(0, 0, 8, 8, "#fff", 3));
    return lightAt(
        drawLight(sceneWith(kHdrOnBlack, fmt::format("{}, {}", patch(0, 0, 8, 8, "#fff", 4), top))), 4, 4)[0];
  };
  EXPECT_EQ(blended("ADD"), 7);
  EXPECT_EQ(blended("MULTIPLY"), 12);
  EXPECT_EQ(blended("DARKEN"), 3);
}

TEST(Hdr, AMaskIsTheSameAsInAnyScene) {
  const std::string masked = groupItem(fmt::format(R"("mask": {{"kind": "LUMINANCE", "items": [{}]}})",
                                                   rectItem(0, 0, 64, 48, R"("color": "#666")")),
                                       rectItem(0, 0, 64, 48, R"("color": "#fff")"));
  EXPECT_EQ(pixelAt(drawOnCpu(sceneWith(R"("hdr": true)", withIntensity(9, masked))), 9, 9)[3], 0x66);
}

TEST(Hdr, TheDigestCoversTheFormat) {
  const v1::Scene empty = sceneWith(R"("hdr": true)", "");
  EXPECT_NE(digest(drawAs(v1::RGBA16, empty).view()), digest(drawLight(empty).view()));
}

TEST(Hdr, BadFieldsAreNamed) {
  const auto drawing = [](const char* fields, const std::string& items = "", uint32_t side = 64) {
    return [scene = sceneWith(fields, items, side, side)] { drawOnCpu(scene); };
  };
  const std::string bright = patch(0, 0, 1, 1, "#fff", 300);
  using enum ErrorCode;
  EXPECT_THAT(drawing(R"("hdr": false)", bright),
              FailsWith(BadInput, "layers[0].items[0].intensity: needs an HDR"));
  EXPECT_THAT(drawing(R"("hdr": true)", patch(0, 0, 1, 1, "#fff", -1)), FailsWith(BadInput, "intensity: -1"));
  EXPECT_THAT(drawing(R"("hdr": true)", withIntensity(300, groupItem(R"("opacity": 1)", bright))),
              FailsWith(OverLimit, "group.items[0].intensity: with those around it"));
  EXPECT_THAT(drawing(R"("hdr": true)", "", 16384), FailsWith(OverLimit, "hdr: needs 8 bytes a pixel"));
  EXPECT_THAT(drawing(R"("supersample": 3)"), FailsWith(BadInput, "supersample: is 3"));
  EXPECT_THAT(drawing(R"("supersample": 8)", "", 5000), FailsWith(OverLimit, "supersample: gives"));
  EXPECT_THAT(drawing(R"("post": [{}])"), FailsWith(BadInput, "post[0]: is empty"));
  EXPECT_THAT(drawing(R"("post": [{"blur": {}}])"), FailsWith(BadInput, "post[0].blur.sigma: is required"));
  EXPECT_THAT(drawing(R"("post": [{"bloom": {"radius": 2000}}])"),
              FailsWith(OverLimit, "post[0].bloom.radius"));
  EXPECT_THAT(drawing(R"("post": [{"vignette": {"amount": 2}}])"), FailsWith(BadInput, "vignette.amount: 2"));
  EXPECT_THAT(drawing(R"("post": [{"exposure": -20}, {"exposure": 20}])"),
              FailsWith(OverLimit, "post[1].exposure"));
  EXPECT_THAT(drawing(R"("post": [{"dither": {}}, {"exposure": 1}])"),
              FailsWith(BadInput, "post[1]: comes after a dither"));
}

}  // namespace
}  // namespace karat::test
