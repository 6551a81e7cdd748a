// ANSI text, in and out.
#include "kernel/asset/scene_assets.h"
#include "kernel/cells/ansi_writer.h"
#include "kernel/cells/cell_files.h"
#include "kernel/import/import.h"
#include "kernel/scene/cells/terminal_grid.h"
#include "tests/kernel/cells/grids.h"
#include "tests/kernel/cells/random_cells.h"

namespace karat::test {
namespace {

Screen shownAfter(const std::string& text, ScreenSize size = {}) {
  Screen screen;
  screen.grid = readAnsi(text, size, screen.graphemes).grid;
  return screen;
}

Screen terminalScreenOf(const v1::Scene& scene, double time = 0) {
  SceneAssets assets(scene);
  Screen screen;
  screen.grid = terminalGridOf(scene, time, assets, screen.graphemes);
  return screen;
}

std::string ansiOf(const Screen& screen) { return AnsiWriter().write(screen.grid, screen.graphemes); }

TEST(AnsiText, HasEveryKindOfColourAndRendition) {
  const Screen screen = shownAfter(
      "\x1b[31;104ma\x1b[38;5;200;49mb\x1b[48;2;1;2;3mc\x1b[38:2::4:5:6md\n\x1b[0;1;2;3;4;7;9me\x1b[22;24mf");
  EXPECT_EQ(screen.at(0, 0), (Cell{Symbol::of('a'), CellColour::indexed(1), CellColour::indexed(12)}));
  EXPECT_EQ(screen.at(1, 0), (Cell{Symbol::of('b'), CellColour::indexed(200)}));
  EXPECT_EQ(screen.at(3, 0),
            (Cell{Symbol::of('d'), CellColour::exact(0x040506ff), CellColour::exact(0x010203ff)}));
  EXPECT_EQ(screen.at(0, 1).modifiers, kBold | kDim | kItalic | kUnderlined | kReversed | kCrossedOut);
  EXPECT_EQ(screen.at(1, 1).modifiers, kItalic | kReversed | kCrossedOut);
}

TEST(AnsiText, MovesTheCursor) {
  EXPECT_EQ(shownAfter("abcd\rX\x1b[3;2HY\x1b[2A\x1b[KZ\b\b-").rows(), (Rows{"X-Z", "   ", " Y "}));
  EXPECT_EQ(shownAfter("a\tb").rows(), Rows{"a       b"});
  EXPECT_EQ(shownAfter("\x1b(0lqk\x1b(Bq\x1b[2b").rows(), Rows{"┌─┐qqq"});
  EXPECT_EQ(shownAfter("\x1b]0;title\aa\x1b]8;;link\x1b\\b").rows(), Rows{"ab"});
}

TEST(AnsiText, WrapsAndScrollsOnAScreenOfAGivenSize) {
  EXPECT_EQ(shownAfter("abcde\nf\n", {3, 0}).rows(), (Rows{"abc", "de ", "f  "}));
  EXPECT_EQ(shownAfter("abcde\nf\n", {3, 2}).rows(), (Rows{"de ", "f  "}));
  EXPECT_EQ(shownAfter("abc\ndef\n", {3, 2}).rows(), (Rows{"abc", "def"}));
  EXPECT_EQ(shownAfter("\x1b[44m\x1b[2Ja", {3, 2}).at(2, 1).bg, CellColour::indexed(4));
}

TEST(AnsiText, HasAnAlternateScreen) {
  EXPECT_EQ(shownAfter("sh\x1b[?1049h\x1b[Hvim").rows(), Rows{"vim"});
  EXPECT_EQ(shownAfter("sh\x1b[?1049h\x1b[Hvim\x1b[?1049l$").rows(), Rows{"sh$"});
  Graphemes graphemes;
  EXPECT_THAT(readAnsi("\x1b[?1049hvim\x1b[?1049l", {}, graphemes).warnings,
              testing::ElementsAre(testing::HasSubstr("alternate screen")));
}

TEST(AnsiText, StopsAtTheLastRowUnlessItMayScroll) {
  const std::string lines = std::string(70'000, '\n') + "end";
  EXPECT_THAT([&] { shownAfter(lines); }, FailsWith(ErrorCode::OverLimit, "is past the limit of 65535 rows"));
  EXPECT_EQ(shownAfter(lines, {0, 1}).rows(), Rows{"end"});
}

TEST(AnsiText, WarnsOfAnEmptyCapture) {
  EXPECT_THAT(importScene("a.ans", "").warnings(), testing::ElementsAre(testing::HasSubstr("is empty")));
}

TEST(AnsiText, GivesEachGraphemeItsWidth) {
  for (const auto& [text, columns] : {std::pair{"e\u0301", 1U},
                                      {"♥", 1U},
                                      {"\ue0b0", 1U},
                                      {"中", 2U},
                                      {"⭐\ufe0f", 2U},
                                      {"❤\ufe0f", 2U},
                                      {"👩\u200d💻", 2U},
                                      {"🇸🇪", 2U}}) {
    const Screen screen = shownAfter(fmt::format("{}|", text));
    EXPECT_EQ(screen.grid.columns(), columns + 1) << text;
    EXPECT_EQ(screen.graphemes.text(screen.at(0, 0).symbol), text);
  }
}

TEST(TerminalOutput, PutsLayersOverTheScreenAndSeesThroughBlanks) {
  const v1::Scene scene =
      sceneOf(40, 32, "", R"({"cells": {"unit": [8], "screen": {"text": ["....", "...."]}, "layers": [
      {"weight": 0, "sprites": [{"tui": true, "x": 8, "buffer": {"text": ["a b"]}}]},
      {"weight": 1, "sprites": [{"tui": true, "column": 3, "buffer": {"text": ["XYZ", "W"]}}]}]}})");
  ASSERT_TRUE(isCellScene(scene));
  EXPECT_EQ(terminalScreenOf(scene).rows(), (Rows{".a.bY", "...W "}));
  EXPECT_FALSE(isCellScene(sceneOf(8, 8, "", R"({"cells": {}}, {"quads": {}})")));
}

TEST(TerminalOutput, LetsNoControlCharacterThrough) {
  const std::string text = ansiOf(terminalScreenOf(sceneOf(800, 80, "", R"({"cells": {"unit": [8], "screen": {
      "columns": 16, "rows": 3, "packed": {"symbols": [27]},
      "text": ["a\u001b[2J\u009b1m\u0007\r\n\u202e\u007fb", "\u0600\u001bc\u200d\u009d"],
      "page": {"theme": "TERMINAL", "root": {"layout": {"kind": "FREE"}, "children": [{"kind": "LABEL", "y": 2, "text": "\u001b]0;x"}]}}}}})")));
  EXPECT_THAT(text, testing::StartsWith("a[2J1mb  "));
  EXPECT_THAT(text, testing::HasSubstr("\n]0;x "));
  for (const char* control : {"\x1b", "\xc2\x9b", "\xc2\x9d", "\a", "\r", "\x7f"})
    EXPECT_EQ(text.find(control), std::string::npos);
  EXPECT_EQ(std::ranges::count(text, '\n'), 3);
}

TEST(TerminalOutput, WritesOnlyWhatHasChanged) {
  AnsiWriter writer;
  const auto write = [&](const char* rows) {
    const Screen screen = bufferOf(fmt::format(R"("text": [{}])", rows));
    return writer.write(screen.grid, screen.graphemes);
  };
  EXPECT_EQ(write(R"("abc", "def")"), "abc\ndef\n");
  EXPECT_EQ(write(R"("abc", "def")"), "");
  EXPECT_EQ(write(R"("aXc", "def")"), "\x1b[2A\x1b[2GX\x1b[2B\x1b[1G");
}

TEST(TerminalOutput, ReadsBackAsTheSamePicture) {
  const std::string text =
      "\x1b[1;4;31ma b\x1b[24m \x1b[44mc \x1b[22;7m \x1b[39;49m中\x1b[0;38;2;1;2;3m d\x1b[3;9m e\n";
  EXPECT_EQ(digestOf(importScene("a.ans", ansiOf(shownAfter(text)))), digestOf(importScene("a.ans", text)));
}

TEST(TerminalOutput, LeavesATerminalShowingTheLatestFrame) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    AnsiWriter writer;
    std::string sent;
    for (uint64_t frame = 0; frame < 3; ++frame) {
      const v1::Scene scene = randomCellScene(3 * seed + frame);
      if (!scene.layers(0).items(0).has_cells()) continue;
      Screen screen = screenOf(scene);
      CellGrid padded(14, 6);
      padded.paste(screen.grid, 0, 0);
      sent += writer.write(padded, screen.graphemes);
      const std::string alone = AnsiWriter().write(padded, screen.graphemes);
      ASSERT_EQ(ansiOf(shownAfter(sent, {14, 7})), ansiOf(shownAfter(alone, {14, 7}))) << "seed " << seed;
    }
  }
}

TEST(TerminalOutput, PreviewsTwoPixelsACell) {
  const Frame frame = drawOnCpu(
      sceneOf(2, 3, "", R"({"path": {"d": "M0 0h1v1h-1z M1 1h1v2h-1z", "fill": {"color": "#102030"}}})"));
  Screen screen{halfBlocksOf(frame.view())};
  EXPECT_EQ(screen.rows(), (Rows{"▀▄", " ▀"}));
  EXPECT_EQ(screen.at(1, 0).fg, CellColour::exact(0x102030ff));
}

}  // namespace
}  // namespace karat::test
