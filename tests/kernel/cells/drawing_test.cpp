// The pixels of cells: their places, tiles, atlases, cameras and picking.
#include "karat/v1/provenance.pb.h"
#include "kernel/asset/scene_assets.h"
#include "kernel/cpu/cpu_lane.h"
#include "kernel/draw/digest.h"
#include "kernel/image/encode.h"
#include "kernel/scene/lower.h"
#include "oracle/pick/pick.h"
#include "tests/kernel/cells/grids.h"
#include "tests/kernel/cells/random_cells.h"
#include "tests/kernel/scene/pictures.h"

namespace karat::test {
namespace {

using Rgba = std::array<int, 4>;

v1::Scene cellScene(const std::string& fields, double unit = 10) {
  return sceneOf(120, 100, "",
                 fmt::format(R"({{"cells": {{"unit": [{}], "foreground": "#fff", {}}}}})", unit, fields));
}

Frame drawScreen(const std::string& buffer, double unit = 10) {
  return drawOnCpu(cellScene(fmt::format(R"("screen": {{{}}})", buffer), unit));
}

Frame drawSprites(const std::string& sprites) {
  return drawOnCpu(cellScene(fmt::format(R"("layers": [{{"sprites": [{}]}}])", sprites)));
}

std::string blockSprite(const char* colour, const char* fields) {
  return fmt::format(R"({{"buffer": {{"columns": 4, "rows": 2, "style": {{"bg": "{}"}}}}, {}}})", colour,
                     fields);
}

PixelRect inkBoundsOf(const Frame& frame) {
  PixelRect bounds;
  for (int y = 0; y < static_cast<int>(frame.height); ++y) {
    for (int x = 0; x < static_cast<int>(frame.width); ++x) {
      if (pixelAt(frame, x, y)[3] >= 128) bounds = unite(bounds, {x, y, x + 1, y + 1});
    }
  }
  return bounds;
}

std::string pngOf(uint32_t side, const std::string& background, const std::string& items = "") {
  return encodeImage(drawOnCpu(sceneOf(side, side, background, items)).view(), "a.png");
}

std::vector<std::string> warningsOf(const v1::Scene& scene) {
  SceneAssets assets(scene);
  lower(scene, {}, assets);
  const v1::Provenance provenance = assets.provenance();
  return {provenance.warnings().begin(), provenance.warnings().end()};
}

TEST(Cells, TakeOneOrTwoUnitsEachWay) {
  EXPECT_EQ(
      inkBoundsOf(drawScreen(R"("spans": [{"column": 1, "row": 1, "text": "a中", "style": {"bg": "red"}}])")),
      (PixelRect{10, 20, 40, 40}));
  EXPECT_EQ(inkBoundsOf(drawSprites(blockSprite("red", R"("x": 3, "column": 1, "row": 2, "scale": [2, 1])"))),
            (PixelRect{13, 20, 93, 40}));
}

TEST(Cells, DrawABufferAsOneShape) { EXPECT_EQ(lower(fullTerminalScene(1), {}).shapes.size(), 1U); }

TEST(Cells, PutTheLowestWeightOnTopAndTheScreenOverAll) {
  const auto top = [](const char* first, const char* second) {
    return pixelAt(drawSprites(blockSprite("#100", first) + ',' + blockSprite("#200", second)), 5, 5)[0];
  };
  EXPECT_EQ(top(R"("weight": 1)", R"("x": 0)"), 0x22);
  EXPECT_EQ(top(R"("weight": 1)", R"("weight": 2)"), 0x11);
  EXPECT_EQ(top(R"("weight": 5)", R"("weight": -1)"), 0x11);
  const Frame layered =
      drawOnCpu(cellScene(fmt::format(R"("screen": {{"text": ["█ "]}}, "layers": [{{"sprites": [{}]}},
      {{"weight": 1, "sprites": [{}]}}, {{"hidden": true, "sprites": [{}]}}])",
                                      blockSprite("#100", R"("weight": 9)"), blockSprite("#200", R"("x": 0)"),
                                      blockSprite("#300", R"("x": 0)"))));
  EXPECT_EQ(pixelAt(layered, 5, 5)[0], 0xff);
  EXPECT_EQ(pixelAt(layered, 15, 5)[0], 0x11);
}

TEST(Cells, TurnClockwiseAboutTheirSpritesCentreAndFadeOnce) {
  const Frame turned =
      drawSprites(R"({"x": 40, "y": 40, "angle": 90, "alpha": 200, "buffer": {"text": ["█   ", "█   "]}})");
  EXPECT_EQ(inkBoundsOf(turned), (PixelRect{50, 30, 70, 40}));
  EXPECT_EQ(pixelAt(turned, 60, 35), (Rgba{255, 255, 255, 200}));
  EXPECT_NEAR(inkIn(drawSprites(blockSprite("red", R"("x": 40, "y": 40, "angle": 33)"))), 800, 1);
}

TEST(Cells, JoinWithoutGapsAtAnySize) {
  for (const double unit : {3.0, 7.3, 8.0, 9.5, 11.9}) {
    const auto length = static_cast<int>(std::lround(8 * unit));
    EXPECT_EQ(
        inkIn(drawScreen(
            R"("text": ["████████", "▀▀▀▀▌▌▚▚"], "spans": [{"row": 1, "style": {"bg": "#fff"}}])", unit)),
        length * std::round(4 * unit))
        << unit;
    for (const char* line : {"────────", "━━━━━━━━", "════════", "─┼┬┴──┼─"}) {
      const Frame frame = drawScreen(fmt::format(R"("text": ["{}"])", line), unit);
      int wholeRows = 0;
      for (uint32_t y = 0; y < frame.height; ++y) {
        int x = 0;
        while (pixelAt(frame, x, y)[3] == 255) ++x;
        wholeRows += x == length ? 1 : 0;
      }
      EXPECT_GT(wholeRows, 0) << line << unit;
    }
  }
  EXPECT_EQ(inkIn(drawScreen(R"("text": ["▌▐▀▄▚▞"])")), 600);
  EXPECT_NEAR(inkIn(drawScreen(R"("text": ["\ue0b0\ue0b2"])")), 200, 0.5);
  EXPECT_NEAR(inkIn(drawScreen(R"("text": ["⣿"])")), 8 * inkIn(drawScreen(R"("text": ["⠁"])")), 0.01);
}

TEST(Cells, ShowTheirModifiers) {
  const auto styled = [](const char* text, const char* modifier) {
    return drawScreen(fmt::format(
        R"("spans": [{{"column": 2, "row": 1, "text": "{}", "style": {{"fg": "#6496f0", "modifiers": ["{}"]}}}}])",
        text, modifier));
  };
  EXPECT_EQ(pixelAt(styled("█", "BOLD"), 25, 30), (Rgba{130, 195, 255, 255}));
  EXPECT_EQ(pixelAt(styled("█", "DIM"), 25, 30)[3], 153);
  EXPECT_EQ(inkIn(styled("█", "HIDDEN")), 0);
  EXPECT_EQ(inkIn(styled("a", "REVERSED")), 200);
  EXPECT_EQ(inkBoundsOf(styled(" ", "UNDERLINED")), (PixelRect{20, 36, 30, 38}));
  EXPECT_EQ(inkBoundsOf(styled(" ", "CROSSED_OUT")), (PixelRect{20, 27, 30, 29}));
  EXPECT_GT(inkBoundsOf(styled("T", "ITALIC")).right, 31);
  EXPECT_NEAR(pixelAt(styled(" ", "GLOW"), 32, 30)[3], 255 * 0.4 * std::exp(-3 * 0.36), 1.5);
}

TEST(Cells, WidenTheirSlotsUnlessFixed) {
  const auto row = [](const char* modifiers) {
    return drawScreen(fmt::format(
        R"("spans": [{{"text": " ", "style": {{"scale": [3, 1], "modifiers": [{}]}}}}, {{"column": 1, "text": "█"}}])",
        modifiers));
  };
  EXPECT_EQ(inkBoundsOf(row("")).left, 30);
  EXPECT_EQ(inkBoundsOf(row(R"("FIXED_SLOT")")).left, 10);
}

TEST(Cells, TintTextButNotEmoji) {
  const auto draw = [](const char* text, const char* fg) {
    return digest(drawScreen(fmt::format(R"("text": ["{}"], "style": {{"fg": "{}"}})", text, fg)).view());
  };
  EXPECT_EQ(draw("🙂", "red"), draw("🙂", "blue"));
  EXPECT_NE(draw("♥", "red"), draw("♥", "blue"));
}

TEST(Cells, GiveTheFirstTwoBlocksALookOfTheirOwn) {
  const auto ink = [](uint32_t sprite) {
    return inkIn(drawSprites(fmt::format(R"({{"buffer": {{"spans": [{{"sprites": [{}]}}]}}}})", sprite)));
  };
  for (uint32_t code = 0; code < 128; ++code) {
    for (const uint32_t block : {0, 256}) {
      EXPECT_EQ(ink(block + code) == 0, code == 32 || code == 96) << block + code;
      EXPECT_NEAR(ink(block + code) + ink(block + code + 128), 100, 0.3) << block + code;
    }
  }
  EXPECT_THAT(
      warningsOf(cellScene(R"("layers": [{"sprites": [{"buffer": {"spans": [{"sprites": [1030]}]}}]}])")),
      testing::ElementsAre(testing::HasSubstr("block 4")));
}

TEST(Cells, LookTheSameWhateverWasDrawnBefore) {
  for (uint64_t seed = 0; seed < 25; ++seed) {
    const v1::Scene scene = randomCellScene(seed);
    SceneAssets assets(scene);
    assets.startAfresh();
    EXPECT_EQ(digest(CpuLane().draw(lower(scene, {}, assets)).view()), digestOf(scene)) << seed;
  }
}

TEST(Cells, AloneOnAnOpaqueFrameLookAsTheyDoAmongOtherShapes) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    v1::Scene scene = seed == 0 ? fullTerminalScene(seed) : randomCellScene(seed);
    v1::Item& item = *scene.mutable_layers(0)->mutable_items(0);
    if (item.has_cells()) item.mutable_cells()->clear_layers();
    scene.set_background("#31507f");
    const std::string alone = digestOf(scene);
    // A marker of no size is a shape that draws nothing.
    scene.MergeFrom(sceneOf(0, 0, "", R"({"quads": {"centers": [1, 1], "radius": [0], "color": ["red"]}})"));
    EXPECT_EQ(digestOf(scene), alone) << seed;
  }
}

TEST(Atlas, ChoosesAMipBySizeOrTheNearestThatExists) {
  const auto scene = [](double unit) {
    v1::Scene made = cellScene(
        R"("atlas": {"map": "m"}, "layers": [{"sprites": [{"buffer": {"spans": [{"sprites": [1]}]}}]}])",
        unit);
    auto& assets = *made.mutable_assets();
    assets["m"].set_data(
        R"({"version": 2, "layer_size": 8, "layer_count": 3, "layer_files": ["0.png", "1.png", "2.png"],
        "symbols": {"\udb80\udc01": [1, 1, 0, 0, 0, 8, 8, 1, 0, 0, 4, 4, 2, 0, 0, 2, 2]}})");
    for (const int mip : {0, 1, 2})
      assets[fmt::format("m/{}.png", mip)].set_data(pngOf(8, fmt::format("#0{}0000", mip)));
    return made;
  };
  for (const auto& [unit, mip] : {std::pair{48.0, 0}, {47.0, 1}, {24.0, 1}, {23.0, 2}})
    EXPECT_EQ(pixelAt(drawOnCpu(scene(unit)), 0, 0), (Rgba{mip, 0, 0, 255})) << unit;
  v1::Scene lacking = scene(48);
  EXPECT_THAT(warningsOf(lacking), testing::IsEmpty());
  lacking.mutable_assets()->erase("m/0.png");
  EXPECT_EQ(pixelAt(drawOnCpu(lacking), 0, 0)[0], 1);
  EXPECT_THAT(warningsOf(lacking),
              testing::ElementsAre(testing::HasSubstr("0.png is absent, so mip 1 stands in")));
}

TEST(Atlas, FindsATileInASheetAndTintsIt) {
  // Tiles of 2 px, a pixel apart, of which only number 17 is yellow.
  v1::Scene scene = cellScene(R"("atlas": {"sheets": [{"asset": "s", "block": 2}]},
      "layers": [{"sprites": [{"buffer": {"spans": [{"sprites": [529], "style": {"fg": "#80ffff"}}]}}]}])");
  (*scene.mutable_assets())["s"].set_data(pngOf(47, "blue", rectItem(3, 3, 2, 2, R"("color": "yellow")")));
  const Frame frame = drawOnCpu(scene);
  EXPECT_EQ(pixelAt(frame, 0, 0), (Rgba{128, 255, 0, 255}));
  EXPECT_EQ(pixelAt(frame, 9, 9), (Rgba{128, 255, 0, 255}));
}

v1::PickReply picked(const v1::Scene& scene, std::initializer_list<uint32_t> pixels, double time = 0) {
  v1::PickRequest request;
  *request.mutable_scene() = scene;
  *request.mutable_view() = viewAt(time);
  request.mutable_pixels()->Add(pixels.begin(), pixels.end());
  SceneAssets assets(request.scene());
  return pick(request, assets, {});
}

TEST(Picking, FindsSpritesThroughBlankCells) {
  const v1::PickReply reply =
      picked(cellScene(fmt::format(R"("screen": {{"text": ["█    "]}}, "layers": [{{"sprites": [{}, {}]}}])",
                                   blockSprite("red", R"("x": 0)"),
                                   blockSprite("red", R"("x": 60, "y": 50, "angle": 30)"))),
             {5, 5, 15, 5, 80, 60, 45, 5});
  EXPECT_EQ(reply.hits(0).instance(), 2U);
  EXPECT_EQ(reply.hits(1).path(), "layers[0].items[0].cells");
  EXPECT_EQ(reply.hits(1).instance(), 0U);
  EXPECT_EQ(reply.hits(2).instance(), 1U);
  EXPECT_FALSE(reply.hits(3).found());
}

TEST(Picking, TellsParticlesByTheirBirth) {
  for (const char* look :
       {R"("shape": "CIRCLE")", R"("shape": "SQUARE", "spin": [1])", R"("symbols": "█")"}) {
    const v1::Scene scene = sceneOf(
        100, 100, "",
        fmt::format(
            R"({{"particles": {{"x": 50, "y": 90, "emissionRate": 1, "life": [3], "speed": [20], {}}}}})",
            look));
    EXPECT_EQ(picked(scene, {50, 70}, 5).hits(0).instance(), 3U) << look;
  }
}

TEST(UnderACamera, CellsCanBeFitted) {
  const Frame frame = drawOnCpu(
      sceneFromJson(R"({"width": 120, "height": 90, "cameras": {"c": {"flat": {}, "fit": {}}}, "layers": [
      {"camera": "c", "items": [{"cells": {"x": 500, "screen": {"text": ["████"]}}}]}]})"));
  EXPECT_EQ(inkBoundsOf(frame), (PixelRect{0, 15, 120, 75}));
}

TEST(UnderACamera, ParticlesAndCompositesCanBeFitted) {
  for (const char* item :
       {R"({"particles": {"x": 900, "start": -2, "emissionRate": 200, "speed": [300], "size": [30]}})",
        R"({"textures": {"textures": [{"name": "a", "background": "red"}],
                               "composites": [{"texture": "a", "viewport": {"x": 900, "width": 9, "height": 30}}]}})"}) {
    const PixelRect ink = inkBoundsOf(drawOnCpu(sceneFromJson(fmt::format(
        R"({{"width": 120, "height": 90, "cameras": {{"c": {{"flat": {{}}, "fit": {{"padding": 5}}}}}}, "layers": [{{"camera": "c", "items": [{}]}}]}})",
        item))));
    EXPECT_NEAR(ink.top, 5, 1) << item;
    EXPECT_NEAR(ink.bottom, 85, 1) << item;
  }
}

TEST(UnderACamera, CellsParticlesAndTexturesLieWhereAPathWould) {
  const std::string square = rectItem(200, 100, 40, 40, R"("color": "red")");
  const std::array<std::string, 3> items{
      R"({"cells": {"x": 200, "y": 100, "unit": [10], "screen": {"columns": 4, "rows": 2, "style": {"bg": "#f00"}}}})",
      R"({"particles": {"x": 220, "y": 120, "start": -1, "emissionRate": 1, "size": [40], "shape": "SQUARE", "color": ["red"]}})",
      fmt::format(
          R"({{"textures": {{"width": 40, "height": 40, "textures": [{{"name": "a", "background": "red"}}],
          "composites": [{{"texture": "a", "viewport": {{"x": 200, "y": 100, "width": 40, "height": 40}}}}]}}}})")};
  for (const char* camera :
       {R"("flat": {"target": [220, 120], "zoom": 1.5, "rotation": 20})",
        R"("orbit": {"target": [220, 0, 120], "azimuth": 30, "elevation": 50, "distance": 90})"}) {
    const auto under = [&](const std::string& item) {
      return sceneFromJson(fmt::format(
          R"({{"width": 120, "height": 90, "cameras": {{"c": {{{}}}}}, "layers": [{{"camera": "c", "items": [{}]}}]}})",
          camera, item));
    };
    const Frame expected = drawOnCpu(under(square));
    ASSERT_GT(inkIn(expected), 500) << camera;
    for (const std::string& item : items) {
      SCOPED_TRACE(camera + item);
      const Frame drawn = drawOnCpu(under(item));
      EXPECT_NEAR(inkIn(drawn), inkIn(expected), 0.05 * inkIn(expected));
      EXPECT_LT(worstDifference(drawn, expected), 200);
      const v1::PickReply reply = picked(under(item), {60, 45, 0, 0});
      EXPECT_TRUE(reply.hits(0).found());
      EXPECT_FALSE(reply.hits(1).found());
    }
  }
}

}  // namespace
}  // namespace karat::test
