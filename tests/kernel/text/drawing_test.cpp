// The pixels of text.
#include <utf8proc.h>

#include "kernel/base/parallel.h"
#include "kernel/draw/geometry.h"
#include "tests/kernel/text/texts.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

// DejaVu Sans's I is a rectangle, of these sides in ems.
constexpr double kStemWidth = 202 / 2048.0;
constexpr double kStemHeight = 1493 / 2048.0;
constexpr double kStemCentre = 302 / 2048.0;

TEST(TextDrawing, CoversTheExactAreaAtEverySize) {
  for (const double size : {0.9, 4.0, 9.0, 16.0, 33.25, 64.0, 65.0, 140.0}) {
    const double area = kStemWidth * kStemHeight * size * size;
    EXPECT_NEAR(inkOf(textScene(fmt::format(R"("text": "III", "x": 27.3, "y": 110, "size": {})", size))).area,
                3 * area, 0.03 * size)
        << size;
  }
}

TEST(TextDrawing, PlacesSmallGlyphsToAQuarterOfAPixel) {
  for (int step = 0; step < 20; ++step) {
    const double x = 28 + 0.1 * step;
    const Ink ink = inkOf(textScene(fmt::format(R"("text": "I", "x": {}, "y": 40.4, "size": 20.25)", x)));
    EXPECT_NEAR(ink.centreX, std::round(4 * x) / 4 + 20.25 * kStemCentre, 0.01) << x;
    EXPECT_EQ(ink.bounds.bottom, 40);
  }
}

TEST(TextDrawing, TinyTextKeepsItsPlaceBetweenRows) {
  // The stem's foot reaches half way into the row below.
  const Frame frame = drawOnCpu(textScene(R"("text": "I", "x": 10, "y": 10.5, "size": 4)"));
  EXPECT_NEAR(pixelAt(frame, 10, 9)[3], 255 * 4 * kStemWidth, 2);
  EXPECT_NEAR(pixelAt(frame, 10, 10)[3], 255 * 2 * kStemWidth, 2);
}

TEST(TextDrawing, ReusedCoverageMatchesTheOutlinesDrawnInPlace) {
  for (const char* halo : {"", R"(, "halo": {"paint": {"color": "black"}, "width": 2})"}) {
    for (const char* letter : {"g", "@", "漢", "ش"}) {
      // A shear too slight to see keeps the text from being snapped.
      const auto draw = [&](double shear) {
        return drawOnCpu(
            sceneOf(80, 80, "",
                    fmt::format(R"({{"group": {{"transform": [1, 0, {}, 1, 0, 0], "items": [{{"text":
            {{"text": "{}", "x": 20.75, "y": 45, "size": 30, "fill": {{"color": "black"}}{}}}}}]}}}})",
                                shear, letter, halo)));
      };
      const Frame stamped = draw(0);
      const Frame traced = draw(1e-9);
      int mostAdded = 0;
      int mostLost = 0;
      double differences = 0;
      double ink = 0;
      for (size_t i = 3; i < stamped.pixels.size(); i += 4) {
        const int added = stamped.pixels[i] - traced.pixels[i];
        mostAdded = std::max(mostAdded, added);
        mostLost = std::max(mostLost, -added);
        differences += std::abs(added);
        ink += traced.pixels[i];
      }
      // Curves are flattened to a twentieth of a pixel. A halo's inner corners are overestimated where its
      // parts overlap inside a pixel, and less so in a stamp's narrower ones.
      EXPECT_LE(mostAdded, 20) << letter << halo;
      EXPECT_LE(mostLost, *halo ? 64 : 20) << letter << halo;
      EXPECT_LT(differences, 0.02 * ink) << letter << halo;
    }
  }
}

TEST(TextDrawing, TranslucentLettersAndHalosBlendOnce) {
  for (const int size : {40, 90}) {
    for (const char* text : {R"("سلسبيل")", R"("WWWW", "letterSpacing": -25)"}) {
      v1::Scene scene = textScene(fmt::format(R"("text": {}, "x": 10, "y": 80, "size": {})", text, size));
      textOf(scene).mutable_fill()->set_color("#00000080");
      EXPECT_EQ(inkOf(scene).strongest, 128) << text << size;
      textOf(scene).mutable_fill()->set_color("transparent");
      textOf(scene).mutable_halo()->mutable_paint()->set_color("#00000080");
      EXPECT_EQ(inkOf(scene).strongest, 128) << text << size;
    }
  }
}

TEST(TextDrawing, GlyphsThatMeetInsideAPixelLeaveNoSeam) {
  const Frame frame = drawOnCpu(textScene(R"("text": "████████", "x": 10.3, "y": 40, "size": 17)"));
  for (uint32_t x = 12; x < 110; ++x) EXPECT_GE(pixelAt(frame, x, 35)[3], 250) << x;
}

TEST(TextDrawing, AHaloReachesItsWidthAndLiesUnderTheLetters) {
  for (const double size : {20.0, 120.0}) {
    for (const double reach : {0.3, 4.0}) {
      const v1::Scene scene = textScene(fmt::format(
          R"("text": "I", "x": 20, "y": 110, "size": {}, "halo": {{"paint": {{"color": "red"}}, "width": {}}})",
          size, reach));
      const double area = kStemWidth * kStemHeight * size * size +
                          2 * reach * size * (kStemWidth + kStemHeight) + kPi * reach * reach;
      v1::Scene haloAlone = scene;
      textOf(haloAlone).mutable_fill()->set_opacity(0);
      EXPECT_NEAR(inkOf(haloAlone).area, area, 0.06 * area) << size << " " << reach;
      EXPECT_THAT(pixelAt(drawOnCpu(scene), 20 + static_cast<uint32_t>(size * kStemCentre), 105),
                  testing::ElementsAre(testing::Le(10), 0, 0, 255));
    }
  }
}

TEST(TextDrawing, EmojiKeepTheirColoursAndTakeTheFillsOpacity) {
  v1::Scene scene = textScene(R"("text": "🟥🟦", "x": 0, "y": 60, "size": 40)");
  const Frame frame = drawOnCpu(scene);
  EXPECT_THAT(pixelAt(frame, 25, 46),
              testing::ElementsAre(testing::Gt(200), testing::Lt(100), testing::Lt(100), 255));
  EXPECT_THAT(pixelAt(frame, 75, 46),
              testing::ElementsAre(testing::Lt(100), testing::_, testing::Gt(180), 255));
  textOf(scene).mutable_fill()->set_opacity(0.25);
  EXPECT_EQ(inkOf(scene).strongest, 64);
}

TEST(TextDrawing, AClipOrAFramesEdgeOnlyCuts) {
  for (const int size : {18, 70}) {
    v1::Scene scene =
        textScene(fmt::format(R"("text": "Quartz glyphs\njog, vex", "x": 40, "y": 70, "size": {},
        "halo": {{"paint": {{"color": "teal"}}}})",
                              size));
    const Frame whole = drawOnCpu(scene);
    textOf(scene).set_x(40 - 51);
    textOf(scene).set_y(70 - 63);
    v1::Rect& clip = *scene.mutable_layers(0)->mutable_clip();
    clip.set_width(61);
    clip.set_height(21);
    const Frame part = drawOnCpu(scene);
    for (uint32_t y = 0; y < 40; ++y) {
      for (uint32_t x = 0; x < 80; ++x) {
        ASSERT_NEAR(pixelAt(part, x, y)[3], x < 61 && y < 21 ? pixelAt(whole, x + 51, y + 63)[3] : 0,
                    size == 18 ? 0 : 2)
            << size << " at " << x << ", " << y;
      }
    }
  }
}

std::string randomCharacters(Dice& dice, uint32_t count) {
  std::string text;
  while (count-- > 0) {
    const auto [first, span] = dice.pick<std::pair<int, int>>({{0, 128},
                                                               {'a', 26},
                                                               {' ', 1},
                                                               {0xa0, 16},
                                                               {0x300, 8},
                                                               {0x5d0, 27},
                                                               {0x621, 73},
                                                               {0x915, 57},
                                                               {0x2000, 0x70},
                                                               {0x2066, 4},
                                                               {0x4e00, 4000},
                                                               {0xfe0e, 2},
                                                               {0x1f1e6, 26},
                                                               {0x1f466, 4}});
    utf8proc_uint8_t bytes[4];
    text.append(bytes, bytes + utf8proc_encode_char(first + static_cast<int>(dice.below(span)), bytes));
  }
  return text;
}

TEST(TextDrawing, RandomTextIsTheSameForAnyThreadCount) {
  Dice dice(7);
  for (int round = 0; round < 4; ++round) {
    v1::Scene scene = sceneOf(300, 300, "white", "");
    for (int item = 0; item < 150; ++item) {
      v1::Text& text = *scene.mutable_layers(0)->add_items()->mutable_text();
      text.set_text(randomCharacters(dice, item == 0 ? 5000 : dice.below(30)));
      text.set_x(dice.between(-50, 300));
      text.set_y(dice.between(-20, 320));
      text.set_size(dice.pick({0.0, 3.0, 12.0, 12.0, 14.5, 64.0, 80.0}));
      text.set_width(dice.pick({0.0, 1.0, 40.0, 200.0}));
      text.set_letter_spacing(dice.pick({0.0, 0.0, 2.0, -20.0}));
      text.set_align(static_cast<v1::Text::Align>(dice.below(5)));
      text.set_direction(static_cast<v1::Text::Direction>(dice.below(3)));
      text.mutable_fill()->set_rgba(dice.word());
      if (dice.oneIn(4)) text.mutable_halo()->mutable_paint()->set_rgba(dice.word());
    }
    std::set<std::string> results;
    for (const int threads : {1, 2, 5}) {
      Workers(threads).run(
          [&] { results.insert(digestOf(scene) + provenanceOf(scene).SerializeAsString().substr(0, 400)); });
    }
    EXPECT_EQ(results.size(), 1) << round;
  }
}

TEST(TextDrawing, BadFieldsAreNamed) {
  const auto lowering = [](const std::string& fields) { return [fields] { drawOnCpu(textScene(fields)); }; };
  const std::pair<const char*, const char*> cases[] = {
      {R"("size": -1)", "layers[0].items[0].text.size"},
      {R"("width": -1)", "text.width"},
      {R"("lineHeight": -1)", "text.lineHeight"},
      {R"("halo": {})", "text.halo.paint: is required"},
      {R"("language": "en us")", "text.language"},
      {R"("features": ["tnum", "small caps"])", "text.features[1]"},
      {R"("fonts": ["mono", "Arial"])", "text.fonts[1]: \"Arial\" is neither"}};
  for (const auto& [fields, message] : cases)
    EXPECT_THAT(lowering(fields), FailsWith(ErrorCode::BadInput, message));
  EXPECT_THAT([] { drawOnCpu(sceneOf(9, 9, "", R"({"text": {"text": "a"}})")); },
              FailsWith(ErrorCode::BadInput, "text.fill: is required"));
}

TEST(TextDrawing, LimitsAreRefused) {
  v1::Scene scene = textScene(R"("text": "a", "size": 2e6)");
  const auto draw = [&] { drawOnCpu(scene); };
  EXPECT_THAT(draw, FailsWith(ErrorCode::OverLimit, "text.size"));
  textOf(scene).clear_size();
  textOf(scene).set_text(std::string((4 << 20) + 1, 'a'));
  EXPECT_THAT(draw, FailsWith(ErrorCode::OverLimit, "over the limit of 4 MiB"));
  textOf(scene).set_text("a");
  for (int mark = 0; mark < 256; ++mark) textOf(scene).mutable_text()->append("\u0301");
  EXPECT_THAT(draw, FailsWith(ErrorCode::OverLimit, "over the limit of 256 characters"));
  textOf(scene).set_text("א");
  for (int depth = 0; depth < 126; ++depth) textOf(scene).mutable_text()->append("\xe2\x81\xa8");
  EXPECT_THAT(draw, FailsWith(ErrorCode::OverLimit, "isolates over the limit of 125"));
}

}  // namespace
}  // namespace karat::test
