// check, approve, merge and init, as the manual uses them.
#include "karat/v1/matrix.pb.h"
#include "tests/clients/cli/program_test.h"

namespace karat::test {
namespace {

using testing::HasSubstr;

class GoldenCommands : public EitherWayTest {
 protected:
  void takeScreenshot(const std::string& name, const std::string& scale) {
    std::filesystem::create_directories(folder_ / "shots/cart");
    ASSERT_EQ(karat({"render", "scene.json", "--scale", scale, "-o", "shots/" + name}).exitCode, 0);
  }

  ProgramResult check(const std::string& input, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"check", input, "--goldens", "goldens"});
    return karat(std::move(more));
  }
};

TEST_P(GoldenCommands, LeadFromRedToGreen) {
  takeScreenshot("cart/empty.png", "1");
  write("shots/drawn.json", kScene);
  environment_.emplace_back("NORNIR_TESTMATRIX_OUT=rows.jsonl");
  EXPECT_EQ(check("shots").exitCode, 1);
  for (const char* report :
       {"karat-out/report.html", "karat-out/report.md", "karat-out/junit.xml", "rows.jsonl"}) {
    EXPECT_THAT(readFile(folder_ / report), HasSubstr("empty")) << report;
  }
  EXPECT_EQ(jsonOf<v1::ApprovalReport>({"approve", "--all"}).entries_size(), 2);
  EXPECT_EQ(check("shots").exitCode, 0);

  takeScreenshot("cart/empty.png", "2");
  const ProgramResult red = check("shots");
  EXPECT_EQ(red.exitCode, 1);
  EXPECT_THAT(red.out, testing::AllOf(HasSubstr("cart/empty"), HasSubstr("karat approve")));
  EXPECT_EQ(karat({"approve", "cart/empty"}).exitCode, 0);
  EXPECT_EQ(check("shots").exitCode, 0);
}

TEST_P(GoldenCommands, TellDifferencesFromErrorsByExitCode) {
  takeScreenshot("a.png", "1");
  write("shots/bad.json", R"({"widht": 1})");
  const ProgramResult result = check("shots");
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.err, HasSubstr("shots/bad.json: widht: unknown field"));
  const ProgramResult approval = karat({"approve", "--all"});
  EXPECT_EQ(approval.exitCode, 1);
  EXPECT_THAT(approval.err, HasSubstr("refused bad"));
  EXPECT_EQ(check("shots", {"--filter", "a.png"}).exitCode, 2);
  EXPECT_EQ(check("shots", {"--shard", "2"}).exitCode, 2);
}

TEST_P(GoldenCommands, TakeToleranceFlagsForAFolder) {
  takeScreenshot("a.png", "1");
  check("shots");
  karat({"approve", "--all"});
  write("scene.json", std::string(kScene).replace(std::string_view(kScene).find("[20"), 3, "[21"));
  takeScreenshot("a.png", "1");
  EXPECT_EQ(check("shots", {"--max-pixels", "15"}).exitCode, 1);
  EXPECT_EQ(check("shots", {"--max-pixels", "16"}).exitCode, 0);
}

TEST_P(GoldenCommands, ShardAndMergeTheStarter) {
  EXPECT_EQ(karat({"init"}).exitCode, 0);
  EXPECT_EQ(check("matrix.json", {"--shard", "1/2", "--out", "one"}).exitCode, 1);
  EXPECT_EQ(check("matrix.json", {"--shard", "2/2", "--out", "two"}).exitCode, 1);
  EXPECT_EQ(karat({"merge", "one"}).exitCode, 2);
  EXPECT_EQ(karat({"merge", "one", "two"}).exitCode, 1);
  EXPECT_EQ(jsonOf<v1::ApprovalReport>({"approve", "--all"}).entries_size(), 4);
  EXPECT_EQ(check("matrix.json", {"--prove"}).exitCode, 0);
}

INSTANTIATE_TEST_SUITE_P(Cli, GoldenCommands, testing::Values("local", "remote"));

}  // namespace
}  // namespace karat::test
