// Fonts: where they come from, what is said about them, and what damage does.
#include <cstdlib>

#include "kernel/asset/sha256.h"
#include "kernel/base/file.h"
#include "kernel/text/font_store.h"
#include "tests/kernel/text/texts.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace karat::test {
namespace {

v1::Scene saying(const std::string& text) {
  return textScene(R"("x": 10, "y": 60, "size": 40, "text": ")" + text + '"');
}

std::vector<std::string> fontNames(const v1::Provenance& provenance) {
  std::vector<std::string> names;
  for (const auto& font : provenance.fonts()) names.push_back(font.name());
  return names;
}

TEST(Fonts, ThoseUsedAreListedWithTheirHashesEveryTime) {
  for (int round = 0; round < 2; ++round) {
    const v1::Provenance latin = provenanceOf(saying("abc"));
    ASSERT_THAT(fontNames(latin), testing::ElementsAre("DejaVuSans.ttf"));
    EXPECT_EQ(latin.fonts(0).sha256(), sha256Of(defaultFontBytes("sans")));
    for (const char* library : {"harfbuzz", "fribidi", "libunibreak", "utf8proc"}) {
      EXPECT_THAT(latin.libraries().at(library), testing::MatchesRegex("[0-9]+(\\.[0-9]+)+"));
    }
  }
  EXPECT_THAT(fontNames(provenanceOf(saying("a漢😀"))),
              testing::ElementsAre("DejaVuSans.ttf", "NotoColorEmoji.ttf", "NotoSansCJK-Regular.ttc"));
}

TEST(Fonts, AMissingGlyphIsABoxAndIsReported) {
  const v1::Provenance provenance = provenanceOf(saying(R"(a\u0915\u0001\u0915\u200d\u093f)"));
  EXPECT_THAT(provenance.missing_glyphs(), testing::IsSupersetOf({"U+0001", "U+0915", "U+093F"}));
  EXPECT_EQ(provenance.missing_glyphs_size(), 3);
  EXPECT_THAT(fontNames(provenance), testing::ElementsAre("DejaVuSans.ttf"));
  EXPECT_NEAR(inkOf(saying("\\u0915")).area, 40 * 40 * (0.44 * 0.72 - 0.32 * 0.6), 1);
}

TEST(Fonts, AnAssetDrawsAsTheSameFileDoesByDefault) {
  const v1::Scene mine = withFont(saying("Serif"), defaultFontBytes("serif"));
  v1::Scene named = saying("Serif");
  textOf(named).add_fonts("serif");
  EXPECT_EQ(digestOf(mine), digestOf(named));
  EXPECT_NE(digestOf(mine), digestOf(saying("Serif")));
  EXPECT_THAT(fontNames(provenanceOf(mine)), testing::ElementsAre("mine"));
}

TEST(Fonts, BoldTakesTheBoldFileOrThickensAnAsset) {
  for (v1::Scene scene : {saying("Bold"), withFont(saying("Bold"), defaultFontBytes("serif"))}) {
    const double regular = inkOf(scene).area;
    textOf(scene).set_bold(true);
    EXPECT_GT(inkOf(scene).area, 1.3 * regular);
  }
}

class FontFolder : public testing::Test {
 protected:
  void SetUp() override {
    writeFile(folder / "DejaVuSans.ttf", defaultFontBytes("mono"));
    if (const char* old = std::getenv("KARAT_FONTS")) before = old;
    setenv("KARAT_FONTS", folder.path().c_str(), 1);
  }
  void TearDown() override { setenv("KARAT_FONTS", before.c_str(), 1); }

  ScratchFolder folder;
  std::string before;
};

TEST_F(FontFolder, TakesTheDistributionsPlaceAndOnlyWhatIsNeededIsOpened) {
  EXPECT_EQ(provenanceOf(saying("Ünïcödé,\\t© Ωж\\u200b")).fonts(0).sha256(),
            sha256Of(readFile(folder / "DejaVuSans.ttf")));
  EXPECT_THAT([] { drawOnCpu(saying("漢")); }, FailsWith(ErrorCode::Fault, "fonts-noto-cjk"));
  writeFile(folder / "NotoColorEmoji.ttf", "");
  EXPECT_THAT([] { drawOnCpu(saying("😀")); },
              FailsWith(ErrorCode::Fault, "NotoColorEmoji.ttf is not a TrueType"));
}

TEST(Fonts, DamageIsAnErrorThatNamesTheAsset) {
  const std::string font = defaultFontBytes("mono");
  const auto changed = [&](const std::string& tag, auto change) {
    FontTables tables = tablesOf(font);
    change(tables[tag]);
    return fontOf(tables);
  };
  const auto wipe = [](std::string& table) { table.assign(table.size(), '\0'); };
  const std::pair<std::string, const char*> cases[] = {
      {"<html>", "is not a TrueType or OpenType font"},
      {"wOF2 and so on", "is a WOFF file"},
      {font.substr(0, 40), "is damaged"},
      {font.substr(0, font.size() / 2), "is damaged"},
      {changed("hmtx", [](std::string& table) { table.clear(); }), "is damaged: it has no hmtx table"},
      {changed("head", wipe), "is damaged: its head table"},
      {changed("cmap", wipe), "is damaged: it gives no character a glyph"},
      {changed("loca", [](std::string& table) { table.resize(8); }), "is damaged: glyph"},
      {changed("glyf", wipe), "has nothing to draw for 'a'"},
      {changed("COLR",
               [](std::string& table) {
                 table = fontWords({1, 0});
               }),
       "has COLRv1 glyphs"}};
  for (const auto& [bytes, reason] : cases) {
    const v1::Scene scene = withFont(saying("abc"), bytes);
    EXPECT_THAT([&] { drawOnCpu(scene); }, FailsWith(ErrorCode::BadInput, std::string("\"mine\" ") + reason));
  }
}

TEST(Fonts, LayersTakeTheirPalettesColoursOrTheFill) {
  const std::string sans = defaultFontBytes("sans");
  const Font font(sans, nullptr);
  FontTables tables = tablesOf(sans);
  // An A is a full block in the palette's one colour, under an I in the text's.
  tables["COLR"] = fontWords({0, 1, 0, 14, 0, 20, 2, font.glyphFor('A'), 0, 2, font.glyphFor(0x2588), 0,
                              font.glyphFor('I'), 0xffff});
  tables["CPAL"] = fontWords({0, 1, 1, 1, 0, 14, 0, 0x1080, 0xf0ff});
  const Frame frame = drawOnCpu(withFont(saying("A"), fontOf(tables)));
  EXPECT_THAT(pixelAt(frame, 30, 50), testing::ElementsAre(0xf0, 0x80, 0x10, 255));
  EXPECT_THAT(pixelAt(frame, 15, 50), testing::ElementsAre(0, 0, 0, 255));
}

TEST(Fonts, TheStoreLetsGoOfAFontThatOutgrowsIt) {
  const std::string bytes = defaultFontBytes("mono");
  const std::weak_ptr<const Font> kept = openFont(bytes, "one");
  EXPECT_EQ(openFont(bytes, "one"), kept.lock());
  kept.lock()->addHeldBytes(kMostKeptFontBytes);
  openFont(bytes, "another");
  EXPECT_TRUE(kept.expired());
}

// KARAT_FUZZ_ROUNDS makes it run for longer.
TEST(Fonts, AMutatedFontDrawsOrIsRefused) {
  const char* const asked = std::getenv("KARAT_FUZZ_ROUNDS");
  const FontTables original = tablesOf(defaultFontBytes("mono"));
  Dice dice(3);
  int drawn = 0;
  int refused = 0;
  for (int round = 0; round < (asked ? std::stoi(asked) : 150); ++round) {
    FontTables tables = original;
    std::string& table =
        tables[dice.pick({"cmap", "glyf", "head", "hhea", "hmtx", "loca", "maxp", "GPOS", "GSUB"})];
    const auto span = static_cast<uint32_t>(std::min<size_t>(table.size(), 20'000));
    for (uint32_t i = 0; i <= span / 50; ++i) table[dice.below(span)] = static_cast<char>(dice.word());
    std::string bytes = fontOf(tables);
    if (dice.oneIn(3)) bytes[dice.below(300)] = static_cast<char>(dice.word());
    v1::Scene scene = withFont(saying("Waffle & éq\u0301 سلام"), bytes);
    textOf(scene).set_width(dice.pick({0, 100}));
    textOf(scene).set_bold(dice.oneIn(2));
    try {
      drawOnCpu(scene);
      ++drawn;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("text.fonts"));
      ++refused;
    }
  }
  EXPECT_GT(drawn, 0);
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace karat::test
