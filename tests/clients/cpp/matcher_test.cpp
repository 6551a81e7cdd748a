// MatchesGolden, and the commands that approve what it leaves.
#include <gtest/gtest-spi.h>
#include <karat/gtest.h>

#include "kernel/base/file.h"
#include "tests/support/program.h"

namespace karat::test {
namespace {

class GoldenMatching : public testing::Test {
 protected:
  // As from another renderer.
  static Frame twoPixels(uint8_t red) { return {2, 1, {red, 0, 0, 255, 0, 0, 0, 255}}; }

  // What a failed EXPECT_THAT would say.
  std::string failureOf(const Frame& frame, const std::string& name) {
    testing::StringMatchResultListener explanation;
    EXPECT_FALSE(MatchesGolden(name, options_).MatchAndExplain(frame, &explanation));
    return explanation.str();
  }

  ProgramResult approve(const std::string& which) {
    return runKarat({"approve", "--tests", options_.out, "--goldens", options_.goldens, which});
  }

  void plant(const std::string& name, const Frame& frame) {
    std::filesystem::create_directories(options_.goldens);
    frame.save(options_.goldens / (name + ".png"));
  }

  ScratchFolder folder_;
  GoldenOptions options_{.goldens = folder_ / "goldens", .out = folder_ / "out"};
};

TEST_F(GoldenMatching, GoesFromMissingToApprovedToDifferent) {
  EXPECT_THAT(failureOf(twoPixels(200), "ui/it's red"),
              testing::AllOf(testing::HasSubstr("no golden"), testing::EndsWith(R"('ui/it'\''s red')")));
  EXPECT_EQ(approve("ui/it's red").exitCode, 0);
  EXPECT_THAT(twoPixels(200), MatchesGolden("ui/it's red", options_));

  EXPECT_THAT(failureOf(twoPixels(201), "ui/it's red"), testing::HasSubstr("1 pixel differs"));
  EXPECT_TRUE(std::filesystem::exists(options_.out / "diff/ui/it's red.png"));
  options_.tolerance.max_levels = 1;
  EXPECT_THAT(twoPixels(201), MatchesGolden("ui/it's red", options_));
}

TEST_F(GoldenMatching, LeavesNothingToApproveOnceTheTestPasses) {
  plant("a", twoPixels(200));
  failureOf(twoPixels(100), "a");
  EXPECT_THAT(twoPixels(200), MatchesGolden("a", options_));
  EXPECT_THAT(twoPixels(100), testing::Not(MatchesGolden("a", options_)));
  EXPECT_THAT(approve("--all").err, testing::HasSubstr("no failed test"));
}

TEST_F(GoldenMatching, NeverPutsAnOldFrameOverANewerGolden) {
  plant("untouched", twoPixels(50));
  failureOf(twoPixels(100), "a");
  failureOf(twoPixels(100), "b");
  plant("a", twoPixels(200));
  const ProgramResult result = approve("--all");
  EXPECT_EQ(result.exitCode, 1);
  EXPECT_THAT(result.err, testing::HasSubstr("changed since the test ran"));
  EXPECT_THAT(twoPixels(200), MatchesGolden("a", options_));
  EXPECT_THAT(twoPixels(100), MatchesGolden("b", options_));
  EXPECT_EQ(approve("--prune").exitCode, 2);
  EXPECT_THAT(twoPixels(50), MatchesGolden("untouched", options_));
}

TEST_F(GoldenMatching, NeverPassesOnAMistake) {
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(twoPixels(1), testing::Not(MatchesGolden("typo", options_))),
                          "no golden");
  EXPECT_THROW(match_golden(twoPixels(1), "../outside", options_), Error);
  EXPECT_THROW(match_golden(Frame{3, 1, {0, 0, 0, 0}}, "short", options_), Error);
  EXPECT_THROW(match_golden(twoPixels(1), "a", {.goldens = options_.out / "actual", .out = options_.out}),
               Error);
  plant("damaged", twoPixels(1));
  writeFile(options_.goldens / "damaged.png", "not a picture");
  EXPECT_THROW(match_golden(twoPixels(1), "damaged", options_), Error);
}

}  // namespace
}  // namespace karat::test
