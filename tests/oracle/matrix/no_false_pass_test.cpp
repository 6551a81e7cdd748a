// Every way in which a check could pass when it should not.
#include "kernel/base/file.h"
#include "tests/oracle/matrix/project.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class NoFalsePass : public Project {
 protected:
  NoFalsePass() {
    write("cases/a.json", discScene());
    writePicture("cases/deep/b.PNG", discScene(30));
  }

  void expectRefusal(const std::string& message) {
    EXPECT_THAT([&] { check(); }, FailsWith(ErrorCode::BadInput, message));
  }
};

TEST_F(NoFalsePass, AMissingGoldenFailsAndIsNotWritten) {
  const v1::RunResult result = check();
  EXPECT_FALSE(result.pass());
  EXPECT_EQ(statusesOf(result), (Statuses{{"a", "MISSING_GOLDEN"}, {"deep/b", "MISSING_GOLDEN"}}));
  EXPECT_FALSE(fs::exists("goldens"));
}

TEST_F(NoFalsePass, AChangeFailsWithItsPictures) {
  makeGreen();
  EXPECT_FALSE(fs::exists("out/pictures"));
  write("cases/a.json", discScene(21));
  writePicture("cases/deep/b.PNG", discScene(31));
  const v1::RunResult result = check();
  EXPECT_EQ(statusesOf(result), (Statuses{{"a", "DIFFERENT"}, {"deep/b", "DIFFERENT"}}));
  for (const v1::CaseResult& one : result.cases()) {
    EXPECT_EQ(readOutputFile("out", one.expected_picture()), readFile("goldens/" + one.name() + ".png"));
    EXPECT_THAT(readOutputFile("out", one.diff_picture()), testing::StartsWith("\x89PNG"));
  }
}

TEST_F(NoFalsePass, AGoldenReplacedByHandIsNoticedEvenWithItsOldTime) {
  makeGreen();
  const auto time = fs::last_write_time("goldens/a.png");
  fs::copy_file("goldens/deep/b.png", "goldens/a.png", fs::copy_options::overwrite_existing);
  fs::last_write_time("goldens/a.png", time);
  for (const bool remote : {false, true}) {
    renderer.remote = remote;
    EXPECT_EQ(statusesOf(check())["a"], "DIFFERENT");
  }
}

TEST_F(NoFalsePass, MatchingNothingIsAnErrorThatLeavesNoGreenResult) {
  makeGreen();
  options.filters = {"a", "typo"};
  expectRefusal("\"typo\" matches none");
  EXPECT_FALSE(readRunResult("out").pass());
  options.filters = {};
  write("empty/notes.md", "");
  options.input = "empty";
  expectRefusal("holds no scene");
  writeMatrix(R"({"cases": [{"glob": "cases/*.json"}, {"glob": "shots/*.png"}]})");
  expectRefusal("cases[1].glob: \"shots/*.png\" matches no");
  writeMatrix("{}");
  expectRefusal("at least one");
}

TEST_F(NoFalsePass, ALostServerLeavesAnUnfinishedRun) {
  makeGreen();
  renderer.breaksDown = true;
  EXPECT_THAT([&] { check(); }, FailsWith(ErrorCode::Fault, "went away"));
  EXPECT_THAT([&] { approveAll(); }, FailsWith(ErrorCode::BadInput, "did not finish"));
}

TEST_F(NoFalsePass, AVanishedCaseFailsUnlessTheRunIsFiltered) {
  makeGreen();
  fs::remove("cases/deep/b.PNG");
  EXPECT_EQ(statusesOf(check()), (Statuses{{"a", "PASSED"}, {"deep/b", "VANISHED"}}));
  options.variant = "mac";
  EXPECT_FALSE(check().pass());
  options.filters = {"a"};
  EXPECT_TRUE(check().pass());
}

TEST_F(NoFalsePass, AVanishedCaseIsSeenThroughARenamedInput) {
  makeGreen();
  fs::remove("cases/deep/b.PNG");
  fs::rename("cases", options.input = "moved");
  EXPECT_EQ(statusesOf(check())["deep/b"], "VANISHED");
}

TEST_F(NoFalsePass, AVanishedCaseIsSeenAmongGoldensPlacedByHand) {
  writePicture("goldens/a.png", discScene());
  writePicture("goldens/deep/b.png", discScene(30));
  EXPECT_TRUE(check().pass());
  writePicture("goldens/c.png", discScene());
  EXPECT_EQ(statusesOf(check())["c"], "VANISHED");
}

TEST_F(NoFalsePass, ACaseWithoutAGoldenFailsWhenBlankUnlessThatIsExpected) {
  write("empty.json", R"({"width": 8, "height": 8, "background": "white"})");
  write(
      "covered.json",
      R"({"width": 8, "height": 8, "layers": [{"items": [{"quads": {"centers": [4, 4], "radius": [40], "color": ["red"]}}]}]})");
  writePicture("white.png", readFile("empty.json"));
  writeMatrix(R"({"cases": [
    {"scene": "empty.json", "golden": false, "expect": [{"spokeScore": {"max": 0.1}}]},
    {"scene": "covered.json", "golden": false, "expect": [{"spokeScore": {"max": 0.1}}]},
    {"image": "white.png", "golden": false, "expect": [{"spokeScore": {"max": 0.1}}]},
    {"name": "meant", "scene": "empty.json", "golden": false, "expect": [{"blank": true}]},
    {"name": "unlit", "scene": "empty.json", "golden": false, "expect": [{"litPx": {"max": 0}}]}]})");
  for (const bool remote : {false, true}) {
    renderer.remote = remote;
    EXPECT_EQ(statusesOf(check()), (Statuses{{"covered", "FAILED_EXPECTATION"},
                                             {"empty", "FAILED_EXPECTATION"},
                                             {"white", "FAILED_EXPECTATION"},
                                             {"meant", "PASSED"},
                                             {"unlit", "PASSED"}}));
  }
}

TEST_F(NoFalsePass, TwoInputsWithOneNameAreAnError) {
  writePicture("cases/a.png", discScene());
  expectRefusal("a.json and a.png both map to the name \"a\"");
  fs::rename("cases/a.png", "cases/A.png");
  expectRefusal("both map to the name");
}

TEST_F(NoFalsePass, ADamagedGoldenOrAnLfsPointerIsAnError) {
  makeGreen();
  const std::string golden = readFile("goldens/deep/b.png");
  write("goldens/deep/b.png", golden.substr(0, golden.size() - 40));
  write("goldens/a.png", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n");
  const v1::RunResult result = check();
  EXPECT_EQ(statusesOf(result), (Statuses{{"a", "ERROR"}, {"deep/b", "ERROR"}}));
  EXPECT_THAT(result.cases(0).messages(0),
              testing::AllOf(HasSubstr("goldens/a.png"), HasSubstr("Git LFS pointer")));
}

TEST_F(NoFalsePass, AFailureSaysWhenThePixelRevisionDiffers) {
  makeGreen();
  write("cases/a.json", discScene(21));
  EXPECT_EQ(check().cases(0).messages_size(), 1);
  renderer.pixelRevision = kPixelRevision + 1;
  EXPECT_THAT(check().cases(0).messages(),
              testing::Contains(HasSubstr(fmt::format("from pixel revision {}", kPixelRevision))));
}

TEST_F(NoFalsePass, AFileIsNeverBothACaseAndAGolden) {
  options.goldens = "cases/../cases/";
  expectRefusal("both a case and a golden");
  options.goldens = ".";
  expectRefusal("both a case and a golden");

  options.goldens = "cases/goldens";
  options.out = "cases/out";
  makeGreen();
  EXPECT_EQ(check().cases_size(), 2);

  fs::remove("cases/goldens/deep/b.png");
  fs::create_symlink("../../deep/b.PNG", "cases/goldens/deep/b.png");
  EXPECT_EQ(statusesOf(check())["deep/b"], "ERROR");
}

TEST_F(NoFalsePass, APictureKeepsItsDepthInItsGolden) {
  for (const char* name : {"cases/photo.jpg", "cases/web.webp", "cases/light.exr"})
    writePicture(name, discScene());
  check();
  approveAll();
  EXPECT_EQ(statusesOf(check()), (Statuses{{"a", "PASSED"},
                                           {"deep/b", "PASSED"},
                                           {"light", "PASSED"},
                                           {"photo", "PASSED"},
                                           {"web", "PASSED"}}));
}

TEST_F(NoFalsePass, EveryKindOfPngCanBeApproved) {
  KARAT_SKIP_WITHOUT_DATA();
  write("matrix.json",
        fmt::format(R"({{"cases": [{{"glob": "{}/compare/pngsuite/[!x]*.png"}}]}})", dataFolder().string()));
  options.input = "matrix.json";
  check();
  EXPECT_TRUE(approveAll({.allowBlank = true}).pass());
  const v1::RunResult result = check();
  EXPECT_TRUE(result.pass());
  EXPECT_EQ(result.cases_size(), 80);
}

TEST_F(NoFalsePass, ABadSceneIsAnErrorThatNamesFileAndField) {
  write(
      "cases/a.json",
      R"({"width": 8, "height": 8, "layers": [{"items": [{"quads": {"centers": [1, 1], "radius": [-1], "color": ["red"]}}]}]})");
  const v1::RunResult result = check();
  EXPECT_EQ(statusesOf(result), (Statuses{{"a", "ERROR"}, {"deep/b", "MISSING_GOLDEN"}}));
  EXPECT_THAT(result.cases(0).messages(0), HasSubstr("a.json: layers[0].items[0].quads.radius"));
}

}  // namespace
}  // namespace karat::test
