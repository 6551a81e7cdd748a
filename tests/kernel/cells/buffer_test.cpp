// Writing buffers, and the effects and transitions that move their cells.
#include "tests/kernel/cells/grids.h"

namespace karat::test {
namespace {

Rows afterEffect(const std::string& effect, double time = 0) {
  return bufferOf(fmt::format(R"("text": ["abcd", "efgh", "ijkl", "mnop"], "effects": [{{{}}}])", effect),
                  time)
      .rows();
}

Rows duringTransition(const std::string& fields, double time = 0) {
  return bufferOf(fmt::format(
                      R"("text": ["abcd", "efgh"], "transition": {{{}, "to": {{"text": ["ABCD", "EFGH"]}}}})",
                      fields),
                  time)
      .rows();
}

TEST(CellBuffer, TakesItsSizeFromRowsAndSpans) {
  const Screen screen =
      bufferOf(R"("style": {"fg": "lightBlue"}, "text": ["a中b", "e\u0301\u200b!"], "spans": [
      {"column": 3, "row": 1, "text": "xy", "style": {"bg": "#102030", "modifiers": ["BOLD"]}},
      {"column": 0, "columns": 1, "style": {"fg": "200"}}])");
  EXPECT_EQ(screen.rows(), (Rows{"a中b ", "e\u0301! xy"}));
  EXPECT_EQ(screen.at(4, 1),
            (Cell{Symbol::of('y'), CellColour::indexed(12), CellColour::exact(0x102030ff), kBold}));
  EXPECT_EQ(screen.at(0, 0), (Cell{Symbol::of('a'), CellColour::indexed(200)}));
}

TEST(CellBuffer, NeverHoldsHalfOfAWideSymbol) {
  EXPECT_EQ(
      bufferOf(R"("columns": 4, "text": ["中文", "abc中"], "spans": [{"column": 1, "text": "x"}])").rows(),
      (Rows{" x文", "abc "}));
}

TEST(CellBuffer, IsTheSameWhenPacked) {
  const Screen packed =
      bufferOf(R"("columns": 2, "packed": {"symbols": [97, 1114112, 983105, 32], "graphemes": ["e\u0301"],
      "fg": [256], "rgba": [270544960], "bg": [-1, 3, -1, -1]})");
  const Screen written = bufferOf(R"("columns": 2, "style": {"fg": "#10203040"}, "text": ["a"], "spans": [
      {"column": 1, "text": "e\u0301", "style": {"bg": "yellow"}}, {"row": 1, "sprites": [65]}])");
  EXPECT_TRUE(std::ranges::equal(packed.grid.cells(), written.grid.cells()));
}

TEST(CellBuffer, HasBordersOnChosenSides) {
  EXPECT_EQ(
      bufferOf(R"("columns": 3, "rows": 3, "border": {"kind": "THICK", "sides": ["TOP", "LEFT"]})").rows(),
      (Rows{"┏━━", "┃  ", "┃  "}));
}

TEST(CellBuffer, NamesABadField) {
  for (const auto& [fields, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {R"("spans": [{"style": {"fg": "256"}}])", "spans[0].style.fg: an index must be"},
           {R"("packed": {"symbols": [97]})", "columns: is required"},
           {R"("columns": 2, "rows": 2, "packed": {"fg": [1, 2, 3]})", "packed.fg"},
           {R"("columns": 1, "packed": {"symbols": [55296]})", "packed.symbols[0]: 55296 is out of range"},
           {R"("pictures": [{"asset": "map"}])", R"(pictures[0].asset: "map" is not among)"},
           {R"("effects": [{}])", "effects[0].kind: is required"},
           {R"("columns": 2, "rows": 1, "transition": {"kind": "WIPE_UP", "to": {"columns": 3}})",
            "transition.to: must have the size"}}) {
    const std::string given = fields;
    EXPECT_THAT([&] { bufferOf(given); }, FailsWith(ErrorCode::BadInput, message));
  }
  EXPECT_THAT([] { bufferOf(R"("columns": 4000000000, "rows": 4000000000)"); },
              FailsWith(ErrorCode::OverLimit, "cells"));
}

// Each picture is worked out by hand from the effect's formula.
TEST(CellEffect, MovesWholeCells) {
  EXPECT_EQ(afterEffect(R"("kind": "WAVE", "amount": 0.25, "frequency": 6.2832)"),
            (Rows{"abcd", "fghh", "ijkl", "mmno"}));
  EXPECT_EQ(afterEffect(R"("kind": "WAVE", "amount": 0.25, "frequency": 0)", 1.5708),
            (Rows{"bcdd", "fghh", "jkll", "nopp"}));
  EXPECT_EQ(afterEffect(R"("kind": "RIPPLE", "amount": 0.25, "frequency": 0)", 1.5708)[2], "jkkk");
  EXPECT_EQ(afterEffect(R"("kind": "SWIRL", "amount": 1.5708, "radius": 1e6)")[2], "cgko");
  EXPECT_EQ(afterEffect(R"("kind": "PIXELATE")"), (Rows{"ffhh", "ffhh", "nnpp", "nnpp"}));
  EXPECT_EQ(afterEffect(R"("kind": "BLUR", "amount": 1)"), (Rows{"abdc", "efhg", "mnpo", "ijlk"}));
  for (const char* kind :
       {"WAVE", "RIPPLE", "SWIRL", "NOISE", "PIXELATE", "DISSOLVE", "DISTORTION", "GLITCH"})
    EXPECT_EQ(afterEffect(fmt::format(R"("kind": "{}", "intensity": 0)", kind)),
              (Rows{"abcd", "efgh", "ijkl", "mnop"}))
        << kind;
}

TEST(CellEffect, DrawsNoiseFromItsSeedAndFades) {
  // From 0 the generator gives 12345, 3554416254 and 2802067423.
  const Screen noisy = bufferOf(R"("columns": 4, "rows": 4, "effects": [{"kind": "NOISE", "amount": 0.07}])");
  EXPECT_EQ(noisy.at(1, 2), (Cell{Symbol::sprite(3554416254U % 255), CellColour::exact(0x7b7b7bc8)}));
  EXPECT_EQ(std::ranges::count(noisy.grid.cells(), Cell{}), 15);
  EXPECT_EQ(
      bufferOf(R"("text": ["a"], "style": {"fg": "red"}, "effects": [{"kind": "FADE", "intensity": 0.5}])")
          .at(0, 0)
          .fg,
      CellColour::exact(0xcd313140));
}

TEST(CellTransition, TakesEachCellFromOneBuffer) {
  for (const auto& [kind, rows] :
       std::initializer_list<std::pair<const char*, Rows>>{{"WIPE_LEFT", {"ABcd", "EFgh"}},
                                                           {"WIPE_RIGHT", {"abCD", "efGH"}},
                                                           {"WIPE_UP", {"ABCD", "efgh"}},
                                                           {"WIPE_DOWN", {"abcd", "EFGH"}},
                                                           {"SLIDE_LEFT", {"cdAB", "ghEF"}},
                                                           {"SLIDE_RIGHT", {"CDab", "GHef"}},
                                                           {"SLIDE_UP", {"efgh", "ABCD"}},
                                                           {"SLIDE_DOWN", {"EFGH", "abcd"}},
                                                           {"TYPEWRITER", {"ABCD", "▌fgh"}},
                                                           {"BLINDS_VERTICAL", {"ABcd", "EFgh"}},
                                                           {"CHECKERBOARD", {"abCD", "efGH"}}})
    EXPECT_EQ(duringTransition(fmt::format(R"("kind": "{}", "start": 1, "duration": 4)", kind), 3), rows)
        << kind;
  const Rows half = duringTransition(R"("kind": "DISSOLVE", "progress": 0.5)");
  EXPECT_EQ(std::ranges::count_if(half[0] + half[1], [](char letter) { return letter < 'a'; }), 4);
  EXPECT_NE(duringTransition(R"("kind": "DISSOLVE", "progress": 0.5, "seed": 3)"), half);
}

TEST(CellTransition, StartsAsOneBufferAndEndsAsTheOther) {
  for (int kind = 1; kind <= v1::CellTransition::Kind_MAX; ++kind) {
    EXPECT_EQ(duringTransition(fmt::format(R"("kind": {}, "cursor": "")", kind)), (Rows{"abcd", "efgh"}))
        << kind;
    EXPECT_EQ(duringTransition(fmt::format(R"("kind": {}, "progress": 1)", kind)), (Rows{"ABCD", "EFGH"}))
        << kind;
  }
}

}  // namespace
}  // namespace karat::test
