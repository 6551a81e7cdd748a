// Where glyphs go: shaping, order, fallback, wrapping and alignment.
#include "kernel/text/layout.h"

#include "kernel/scene/text/scene_fonts.h"
#include "tests/kernel/text/texts.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using Align = TextStyle::Align;

class Layout : public testing::Test {
 protected:
  Layout() { style.fonts = fonts; }

  TextLayout set(std::string_view text) const {
    TextLayout layout;
    layOutText(text, style, {}, layout);
    return layout;
  }
  template <typename T>
  std::vector<T> each(std::string_view text, T PlacedGlyph::*member) const {
    std::vector<T> values;
    for (const PlacedGlyph& glyph : set(text).glyphs) values.push_back(glyph.*member);
    return values;
  }
  std::vector<uint32_t> order(std::string_view text) const { return each(text, &PlacedGlyph::cluster); }
  std::vector<uint32_t> ids(std::string_view text) const { return each(text, &PlacedGlyph::id); }
  std::vector<ListedFont*> fontsOf(std::string_view text) const { return each(text, &PlacedGlyph::font); }
  double widthOf(std::string_view text) const { return set(text).lines.at(0).width; }
  std::vector<uint32_t> lineStarts(std::string_view text) const {
    const TextLayout layout = set(text);
    std::vector<uint32_t> starts;
    for (const PlacedLine& line : layout.lines) starts.push_back(layout.glyphs.at(line.glyphs.begin).cluster);
    return starts;
  }

  SceneFont sans{kDefaultFonts[0], false};
  SceneFont cjk{kDefaultFonts[3], false};
  SceneFont emoji{kDefaultFonts[4], false};
  std::vector<ListedFont*> fonts{&sans, &cjk, &emoji};
  TextStyle style;
};

TEST_F(Layout, KernsAndLigatesUnlessToldNotTo) {
  EXPECT_LT(widthOf("AV"), widthOf("A") + widthOf("V") - 0.5);
  EXPECT_THAT(ids("fi"), ElementsAre(sans.font().glyphFor(0xfb01)));
  const hb_feature_t off[] = {{HB_TAG('l', 'i', 'g', 'a'), 0, 0, ~0U},
                              {HB_TAG('k', 'e', 'r', 'n'), 0, 0, ~0U}};
  style.features = off;
  EXPECT_EQ(widthOf("AV"), widthOf("A") + widthOf("V"));
  EXPECT_EQ(ids("fi").size(), 2);
}

TEST_F(Layout, JoinsArabicLetters) {
  const Font& font = sans.font();
  // Three behs take their final, medial and initial forms, from the left.
  EXPECT_THAT(ids("ببب"), ElementsAre(font.glyphFor(0xfe90), font.glyphFor(0xfe92), font.glyphFor(0xfe91)));
  EXPECT_THAT(ids("ب\u200cب"), Each(font.glyphFor(0x628)));
  EXPECT_THAT(ids("لا"), ElementsAre(font.glyphFor(0xfefb)));
}

TEST_F(Layout, OrdersBidirectionalText) {
  EXPECT_THAT(order("a אב c"), ElementsAre(0, 1, 3, 2, 4, 5));
  EXPECT_THAT(order("אב 12 cd!"), ElementsAre(8, 6, 7, 5, 3, 4, 2, 1, 0));
  EXPECT_EQ(ids("א(ב)").front(), sans.font().glyphFor('(')) << "the closing bracket is mirrored";
  style.direction = BaseDirection::RightToLeft;
  EXPECT_THAT(order("ab!"), ElementsAre(2, 0, 1));
  style.direction = BaseDirection::LeftToRight;
  EXPECT_THAT(order("אב!"), ElementsAre(1, 0, 2));
}

TEST_F(Layout, WrapsRightToLeftTextInReadingOrderAgainstTheRightEdge) {
  style.width = 30;
  EXPECT_THAT(order("אב גד"), ElementsAre(1, 0, 4, 3));
  for (const PlacedLine& line : set("אב גד").lines) EXPECT_DOUBLE_EQ(line.left + line.width, 30);
}

TEST_F(Layout, FallsBackClusterByCluster) {
  EXPECT_THAT(fontsOf("a漢 한😀"), ElementsAre(&sans, &cjk, &sans, &cjk, &emoji));
  for (const char* picture : {"❤\ufe0f", "1\ufe0f\u20e3", "🇯🇵", "👍🏽", "☝🏽", "👩\u200d👩\u200d👧",
                              "🏳\ufe0f\u200d🌈", "⚡"}) {
    EXPECT_THAT(fontsOf(picture), ElementsAre(&emoji)) << picture;
  }
  for (const char* plain : {"❤", "1", "©", "😀\ufe0e", "e\u0301"})
    EXPECT_THAT(fontsOf(plain), ElementsAre(&sans)) << plain;
  std::swap(fonts[0], fonts[2]);
  EXPECT_THAT(fontsOf("1 #"), Each(&cjk)) << "the emoji font's digits are only for keycaps";
}

TEST_F(Layout, PicksALanguagesOwnForms) {
  style.language = hb().language_from_string("ja", -1);
  const std::vector<uint32_t> japanese = ids("直骨");
  style.language = hb().language_from_string("zh-Hans", -1);
  EXPECT_NE(ids("直骨"), japanese);
}

TEST_F(Layout, TreatsEveryLineBreakAlikeAndHidesAByteOrderMark) {
  for (const char* text : {"a\n\nb", "a\r\n\r\nb\r\n", "a\r\rb", "\ufeffa\u2029\u2028b\n"}) {
    const TextLayout layout = set(text);
    ASSERT_EQ(layout.glyphs.size(), 2) << text;
    EXPECT_EQ(layout.lines.size(), 3) << text;
    EXPECT_EQ(layout.glyphs[0].origin.x, 0);
    EXPECT_EQ(layout.glyphs[1].origin.y, 2 * 16 * (1901 + 483) / 2048.0);
    EXPECT_THAT(layout.missing, testing::IsEmpty());
  }
}

TEST_F(Layout, StopsTabsEveryEightSpaces) {
  const double stop = 8 * widthOf(" ");
  EXPECT_DOUBLE_EQ(set("i\tx").glyphs.back().origin.x, stop);
  EXPECT_DOUBLE_EQ(set("iii\t\tx").glyphs.back().origin.x, 2 * stop);
}

TEST_F(Layout, FillsEachLineWithAsManyWordsAsFit) {
  Dice dice(1);
  for (int round = 0; round < 40; ++round) {
    std::string text;
    for (int word = 0; word < 200; ++word)
      text += std::string(1 + dice.below(7), dice.pick({'n', 'l', 'm'})) + ' ';
    const double width = style.width = dice.between(120, 500);
    const TextLayout layout = set(text);
    const std::vector<uint32_t> starts = lineStarts(text);
    style.width = 0;
    size_t glyphs = 0;
    for (size_t i = 0; i < starts.size(); ++i) {
      EXPECT_LE(layout.lines[i].width, width);
      glyphs += layout.lines[i].glyphs.size() + 1;
      if (i == 0) continue;
      EXPECT_EQ(text[starts[i] - 1], ' ');
      EXPECT_GT(widthOf(text.substr(starts[i - 1], text.find(' ', starts[i]) - starts[i - 1])), width);
    }
    EXPECT_EQ(glyphs, text.size()) << "only the spaces that end lines are dropped";
  }
}

TEST_F(Layout, BreaksWhereUnicodeAllows) {
  style.width = 50;
  EXPECT_THAT(lineStarts("one-half"), ElementsAre(0, 4));
  EXPECT_THAT(lineStarts("a 1\u00a0km"), ElementsAre(0, 2));
  EXPECT_THAT(lineStarts("日本語。です"), ElementsAre(0, 2, 5)) << "a full stop never starts a line";
  EXPECT_THAT(lineStarts("mmmmmmm"), ElementsAre(0, 3, 6));
  EXPECT_THAT(lineStarts("a 🇯🇵🇫🇷🇧🇷"), ElementsAre(0, 4));
  EXPECT_THAT(lineStarts("mmm\uffff"), ElementsAre(0, 3));
  style.width = 1;
  EXPECT_THAT(lineStarts("e\u0301👩\u200d👧x"), ElementsAre(0, 2, 5));
}

TEST_F(Layout, ShowsASoftHyphenOnlyWhereItWraps) {
  const std::vector<uint32_t> broken = ids("hand-some");
  EXPECT_EQ(ids("hand\u00adsome"), ids("handsome"));
  style.width = 60;
  EXPECT_EQ(ids("hand\u00adsome"), broken);
}

TEST_F(Layout, DropsKerningAcrossABreak) {
  ASSERT_LT(widthOf("non-T"), widthOf("non-") + widthOf("T"));
  const double alone = widthOf("non-");
  style.width = 50;
  EXPECT_DOUBLE_EQ(widthOf("non-Tory"), alone);
}

TEST_F(Layout, AlignsAboutAPointOrWithinAWidth) {
  const double width = widthOf("abc");
  for (const double box : {0, 200}) {
    style.width = box;
    for (const auto& [align, share] :
         {std::pair{Align::Left, 0.0}, {Align::Centre, 0.5}, {Align::Right, 1.0}}) {
      style.align = align;
      EXPECT_DOUBLE_EQ(set("abc").glyphs[0].origin.x, (box - width) * share);
    }
  }
  style.align = Align::Justify;
  const TextLayout layout = set("one two three four five sixteen");
  ASSERT_EQ(layout.lines.size(), 2);
  const PlacedGlyph& last = layout.glyphs[layout.lines[0].glyphs.end - 1];
  EXPECT_NEAR(last.origin.x + 16 * sans.font().advanceOf(last.id), 200, 1e-9);
  EXPECT_LT(layout.lines[1].width, 100);
}

TEST_F(Layout, AnchorsTheWholeBlock) {
  style.lineHeight = 2;
  const double belowTop = 16 + 8 * (1901 - 483) / 2048.0;
  using Anchor = TextStyle::Anchor;
  for (const auto& [anchor, first] : {std::pair{Anchor::Baseline, 0.0},
                                      {Anchor::Top, belowTop},
                                      {Anchor::Middle, belowTop - 32},
                                      {Anchor::Bottom, belowTop - 64}}) {
    style.anchor = anchor;
    EXPECT_DOUBLE_EQ(set("a\nb").glyphs[0].origin.y, first);
    EXPECT_DOUBLE_EQ(set("a\nb").glyphs[1].origin.y, first + 32);
  }
}

TEST_F(Layout, SpacesLettersButNotMarksOrJoinedOnes) {
  const double latin = widthOf("nq\u0301n");
  const double arabic = widthOf("سلام");
  style.letterSpacing = 3;
  EXPECT_DOUBLE_EQ(widthOf("nq\u0301n"), latin + 6);
  EXPECT_DOUBLE_EQ(widthOf("سلام"), arabic);
  EXPECT_EQ(ids("fi").size(), 2);
}

TEST_F(Layout, RefusesBytesThatAreNotText) {
  EXPECT_THAT([&] { set("ab\xff"); }, FailsWith(ErrorCode::BadInput, "text: is not UTF-8 at byte 2"));
}

}  // namespace
}  // namespace karat::test
