// Every way in which an approval could lose a golden, or write a wrong one.
#include <future>

#include "kernel/base/file.h"
#include "kernel/message/write.h"
#include "tests/oracle/matrix/project.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class NoLostGolden : public Project {
 protected:
  NoLostGolden() {
    write("cases/a.json", discScene());
    write("cases/sub/b.json", discScene(30));
    makeGreen();
    before = goldens();
  }

  // Every file in the golden folder, hidden ones too.
  static std::map<std::string, std::string> goldens() {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator("goldens")) {
      if (entry.is_regular_file()) files[entry.path().lexically_relative("goldens")] = readFile(entry.path());
    }
    return files;
  }

  void expectRefused(const std::string& name, const std::string& reason,
                     const ApproveOptions& approval = {}) {
    const v1::ApprovalReport report = approveAll(approval);
    EXPECT_FALSE(report.pass());
    EXPECT_THAT(outcomesOf(report)[name], testing::AllOf(testing::StartsWith("REFUSED"), HasSubstr(reason)));
    EXPECT_TRUE(goldens() == before);
  }

  std::map<std::string, std::string> before;
};

TEST_F(NoLostGolden, OnlyTheNamedCasesAreApprovedAndATypoApprovesNone) {
  write("cases/a.json", discScene(21));
  write("cases/sub/b.json", discScene(31));
  check();
  EXPECT_THAT(
      [] {
        approve({.out = "out", .names = {"a", "c"}});
      },
      FailsWith(ErrorCode::BadInput, "no case named \"c\""));
  EXPECT_THAT([] { approve({.out = "out"}); }, FailsWith(ErrorCode::BadInput, "--all"));
  EXPECT_TRUE(goldens() == before);
  approve({.out = "out", .names = {"sub/b"}});
  EXPECT_EQ(statusesOf(check()), (Statuses{{"a", "DIFFERENT"}, {"sub/b", "PASSED"}}));
}

TEST_F(NoLostGolden, AFailureToWriteOneChangesNone) {
  write("cases/a.json", discScene(21));
  write("cases/z/c.json", discScene());
  check();
  write("goldens/z", before["z"] = "a file where a folder must go");
  EXPECT_THAT([&] { approveAll(); }, FailsWith(ErrorCode::Fault, "goldens/z"));
  EXPECT_TRUE(goldens() == before);
}

TEST_F(NoLostGolden, OfTwoRivalApprovalsExactlyOneWins) {
  for (int round = 0; round < 8; ++round) {
    for (const int rival : {0, 1}) {
      write("cases/a.json", discScene(21 + 2 * round + rival));
      write("cases/sub/b.json", discScene(31 + 2 * round + rival));
      options.out = fmt::format("out{}", rival);
      check();
    }
    auto first = std::async(std::launch::async, [] { return approve({.out = "out0", .all = true}); });
    const bool secondWon = approveAll().pass();
    EXPECT_NE(first.get().pass(), secondWon);
    EXPECT_EQ(statusesOf(check())["a"], secondWon ? "PASSED" : "DIFFERENT");
    EXPECT_EQ(statusesOf(check())["sub/b"], secondWon ? "PASSED" : "DIFFERENT");
    EXPECT_EQ(goldens().size(), 2U);
  }
}

TEST_F(NoLostGolden, AGoldenWithEqualPixelsIsLeftUntouched) {
  write("cases/a.json", discScene(21));
  check();
  writePicture("goldens/a.png", discScene(21));
  before = goldens();
  const auto time = fs::last_write_time("goldens/a.png");
  EXPECT_EQ(outcomesOf(approve({.out = "out", .names = {"a", "sub/b"}})),
            (Statuses{{"a", "UNCHANGED"}, {"sub/b", "UNCHANGED"}}));
  EXPECT_TRUE(goldens() == before && fs::last_write_time("goldens/a.png") == time);
}

TEST_F(NoLostGolden, ACaseThatErredIsRefused) {
  write("cases/a.json", "{");
  check();
  expectRefused("a", "it had an error");
}

TEST_F(NoLostGolden, ACaseThatFailedAnExpectationIsRefused) {
  write("cases/a.json", discScene(40));
  writeMatrix(
      R"({"cases": [{"scene": "cases/a.json", "expect": [{"centroidNear": {"x": 20, "y": 24, "within": 2}}]}]})");
  check();
  expectRefused("a", "it failed an expectation: centroid is (40, 24)");
}

TEST_F(NoLostGolden, ACaseWhoseLanesDisagreeIsRefused) {
  writeMatrix(
      R"({"axes": {"lane": ["CPU", "GPU"]}, "cases": [{"scene": "cases/a.json"}, {"name": "new", "scene": "cases/a.json"}]})");
  renderer.gpuIsWrong = true;
  check();
  expectRefused("a", "its lanes disagree");
  expectRefused("new", "its lanes disagree");
}

TEST_F(NoLostGolden, AGoldenThatChangedSinceTheCheckIsKept) {
  write("cases/a.json", discScene(21));
  write("cases/new.json", discScene());
  check();
  writePicture("goldens/a.png", discScene(22));
  writePicture("goldens/new.png", discScene(22));
  before = goldens();
  expectRefused("a", "changed since the check");
  expectRefused("new", "changed since the check");
}

TEST_F(NoLostGolden, ABlankPictureTakesConsent) {
  write("cases/a.json", R"({"width": 64, "height": 48, "background": "#0c0e16"})");
  writePicture("cases/clear.png", R"({"width": 4, "height": 4})");
  check();
  expectRefused("a", "--allow-blank");
  expectRefused("clear", "--allow-blank");
  EXPECT_TRUE(approveAll({.allowBlank = true}).pass());
  EXPECT_TRUE(check().pass());
}

TEST_F(NoLostGolden, APictureThatIsNotTheChecksIsRefused) {
  write("cases/a.json", discScene(21));
  writePicture("out" / fs::path(check().cases(0).actual_picture()), discScene(22));
  expectRefused("a", "is not the picture that the check saw");
}

TEST_F(NoLostGolden, AVariantFallsBackAndWritesOnlyItself) {
  options.variant = "mac";
  EXPECT_TRUE(check().pass());
  write("cases/a.json", discScene(21));
  makeGreen();
  auto after = goldens();
  EXPECT_EQ(after.erase("_variants/mac/a.png"), 1U);
  EXPECT_TRUE(after == before);
  options.variant = "";
  EXPECT_EQ(statusesOf(check()), (Statuses{{"a", "DIFFERENT"}, {"sub/b", "PASSED"}}));

  EXPECT_TRUE(approveAll({.variant = "linux"}).pass());
  after = goldens();
  EXPECT_EQ(after.erase("_variants/mac/a.png") + after.erase("_variants/linux/a.png"), 2U);
  EXPECT_TRUE(after == before);
  options.variant = "linux";
  EXPECT_TRUE(check().pass());
  EXPECT_THAT([&] { approveAll({.variant = "mac"}); }, FailsWith(ErrorCode::BadInput, "another variant"));
}

TEST_F(NoLostGolden, NamesCannotEscapeTheGoldenFolder) {
  write("cases/new.json", discScene());
  const v1::RunResult good = check();
  fs::create_directory("outside");
  fs::create_directory_symlink("../outside", "goldens/link");
  const auto expectConfined = [&](const std::string& name, const std::string& variant) {
    v1::RunResult edited = good;
    edited.mutable_cases(1)->set_name(name);
    edited.mutable_cases(1)->set_variant(variant);
    writeFile("out/result.json", toJson(edited));
    expectRefused(name, "");
    EXPECT_TRUE(fs::is_empty("outside"));
  };
  expectConfined("../outside/new", "");
  expectConfined(folder / "outside/new", "");
  expectConfined("link/new", "");
  expectConfined("new", "../../outside");
}

TEST_F(NoLostGolden, PruningTakesARequestAndACompleteRunWithoutErrors) {
  fs::remove("cases/sub/b.json");
  check();
  EXPECT_TRUE(approveAll().entries().empty());
  EXPECT_THAT(outcomesOf(approve({.out = "out", .names = {"sub/b"}}))["sub/b"], HasSubstr("--prune"));
  write("cases/bad.json", "{");
  check();
  EXPECT_THAT([&] { approveAll({.prune = true}); }, FailsWith(ErrorCode::BadInput, "bad had one"));
  fs::remove("cases/bad.json");
  options.filters = {"a"};
  check();
  EXPECT_THAT([&] { approveAll({.prune = true}); }, FailsWith(ErrorCode::BadInput, "filtered"));
  EXPECT_TRUE(goldens() == before);

  options.filters = {};
  check();
  writePicture("goldens/sub/b.png", discScene(9));
  EXPECT_THAT(outcomesOf(approveAll({.prune = true}))["sub/b"], HasSubstr("changed since the check"));
  write("goldens/sub/b.png", before["sub/b.png"]);
  EXPECT_EQ(outcomesOf(approveAll({.prune = true})), (Statuses{{"sub/b", "PRUNED"}}));
  EXPECT_FALSE(fs::exists("goldens/sub"));
  EXPECT_TRUE(check().pass());
}

TEST_F(NoLostGolden, PruningSparesOtherInputsAndVariants) {
  writePicture("goldens/logo.png", discScene());
  write("other/c.json", discScene());
  options.input = "other";
  makeGreen();
  options.input = "cases";
  write("cases/sub/b.json", discScene(31));
  for (const char* variant : {"mac", "linux"}) {
    options.variant = variant;
    makeGreen();
  }

  fs::remove("cases/sub/b.json");
  before = goldens();
  check();
  approveAll({.prune = true});
  EXPECT_EQ(before.erase("_variants/linux/sub/b.png"), 1U);
  EXPECT_TRUE(goldens() == before);
  options.variant = "";
  check();
  approveAll({.prune = true});
  EXPECT_EQ(before.erase("sub/b.png"), 1U);
  EXPECT_TRUE(goldens() == before);
}

TEST_F(NoLostGolden, AGoldenPlacedByHandIsLeftToBeDeletedByHand) {
  for (const char* path : {"goldens/a.png", "goldens/gone.png"}) writePicture(path, discScene());
  before = goldens();
  EXPECT_THAT(check().cases(1).messages(0), HasSubstr("delete the golden by hand"));
  for (const bool prune : {false, true}) {
    EXPECT_THAT(outcomesOf(approve({.out = "out", .names = {"gone"}, .prune = prune}))["gone"],
                testing::ContainsRegex("goldens/gone.png.*delete it by hand"));
  }
  EXPECT_TRUE(goldens() == before);
}

TEST_F(NoLostGolden, PruningSparesAFileThatACaseUsesInAnotherLetterCase) {
  fs::rename("cases/a.json", "cases/A.json");
  // As a file system that ignores letter case would show it.
  fs::create_hard_link("goldens/a.png", "goldens/A.png");
  before = goldens();
  check();
  expectRefused("a", "still uses it", {.prune = true});
  fs::remove("goldens/A.png");
  check();
  EXPECT_EQ(outcomesOf(approveAll({.prune = true})), (Statuses{{"A", "WRITTEN"}, {"a", "PRUNED"}}));
}

TEST_F(NoLostGolden, AMatrixMayCheckAPartOfAnothersGoldens) {
  writeMatrix(R"({"cases": [{"scene": "cases/a.json"}]})");
  EXPECT_TRUE(check().pass());
  EXPECT_TRUE(approveAll({.prune = true}).entries().empty());
}

}  // namespace
}  // namespace karat::test
