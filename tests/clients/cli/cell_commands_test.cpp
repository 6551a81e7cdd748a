// Cell files going in, and ANSI text coming out.
#include "karat/v1/service.pb.h"
#include "tests/clients/cli/program_test.h"

namespace karat::test {
namespace {

class CellCommands : public EitherWayTest {
 protected:
  static constexpr const char* kCapture = "ok \x1b[38;5;1mred\x1b[0m\n";
};

INSTANTIATE_TEST_SUITE_P(Either, CellCommands, testing::Values("local", "remote"));

TEST_P(CellCommands, RenderAndConvertACapture) {
  write("a.ans", kCapture);
  const auto direct = jsonOf<v1::RenderReply>({"render", "a.ans", "-o", "a.png", "--rows", "3"});
  EXPECT_EQ(std::pair(direct.width(), direct.height()), std::pair(48U, 48U));
  ASSERT_EQ(karat({"convert", "a.ans", "-o", "a.json", "--rows", "3"}).exitCode, 0);
  EXPECT_EQ(jsonOf<v1::RenderReply>({"render", "a.json", "-o", "a.png"}).digest(), direct.digest());
  write("bad.pix", "width=1,height=1,texture=1\n300,1\n");
  expectRefusal({"render", "bad.pix", "-o", "bad.png"}, "bad.pix: line 2");
}

TEST_P(CellCommands, CheckAFolderOfCaptures) {
  std::filesystem::create_directory(folder_ / "screens");
  write("screens/a.txt", kCapture);
  EXPECT_EQ(karat({"check", "screens", "--goldens", "goldens"}).exitCode, 1);
  EXPECT_EQ(karat({"approve", "--all"}).exitCode, 0);
  EXPECT_EQ(karat({"check", "screens", "--goldens", "goldens"}).exitCode, 0);
  write("screens/a.txt", "ok \x1b[32mred\x1b[0m\n");
  EXPECT_EQ(karat({"check", "screens", "--goldens", "goldens"}).exitCode, 1);
}

TEST_P(CellCommands, WriteAnsi) {
  write("a.ans", kCapture);
  EXPECT_EQ(karat({"render", "a.ans", "-o", "-"}).out, kCapture);
  expectRefusal({"render", "a.ans", "-o", "-", "--json"}, "--json");

  write("typed.json",
        R"({"width": 64, "height": 64, "layers": [{"items": [{"cells": {"screen": {"text": ["ab"],
      "transition": {"kind": "WIPE_LEFT", "duration": 1, "to": {"text": ["AB"]}}}}}]}]})");
  ASSERT_EQ(karat({"render", "typed.json", "-o", "typed.ANS", "--frames", "2", "--fps", "2"}).exitCode, 0);
  EXPECT_EQ(readFile(folder_ / "typed.ANS"), "ab\n\x1b[1A\x1b[1GA\x1b[1B\x1b[1G");

  const std::string preview = karat({"render", "scene.json", "-o", "-"}).out;
  EXPECT_EQ(std::ranges::count(preview, '\n'), 16);
  EXPECT_THAT(preview, testing::HasSubstr("\x1b[38;2;255;0;0m\x1b[48;2;255;0;0m▀▀▀▀▀▀▀▀\x1b["));
}

}  // namespace
}  // namespace karat::test
