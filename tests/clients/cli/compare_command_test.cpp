// karat compare, through the real program.
#include "karat/v1/compare.pb.h"
#include "kernel/image/encode.h"
#include "tests/clients/cli/program_test.h"
#include "tests/kernel/image/fixtures.h"

namespace karat {
namespace {

class CompareCommand : public test::EitherWayTest {
 protected:
  CompareCommand() {
    Frame frame = test::solidFrame(40, 20, 0x000000ff);
    write("a.png", encodePng(frame.view()));
    test::paint(frame, 5, 6, 3, 2, 0x280000ff);
    write("b.png", encodePng(frame.view()));
  }

  int exitCodeWith(std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"compare", "a.png", "b.png"});
    return karat(std::move(flags)).exitCode;
  }
};

TEST_P(CompareCommand, ReportsInWordsJsonAndAPicture) {
  EXPECT_TRUE(jsonOf<v1::CompareReport>({"compare", "a.png", "a.png"}).pass());
  EXPECT_THAT(karat({"compare", "a.png", "a.png", "--json"}).out,
              testing::AllOf(testing::ContainsRegex("\"differingPixels\": ?0"),
                             testing::ContainsRegex("\"score\": ?0"),
                             testing::ContainsRegex("\"maxChannelDelta\": ?0")));

  const test::ProgramResult result = karat({"compare", "a.png", "b.png", "--diff", "diff.png"});
  EXPECT_EQ(result.exitCode, 1);
  EXPECT_THAT(result.out, testing::StartsWith("no match: 6 pixels differ (0.75%) by up to 40 of 255 levels"));
  Frame diff = test::solidFrame(40, 20, 0xb4b4b4ff);
  test::paint(diff, 5, 6, 3, 2, 0xff0000ff);
  EXPECT_EQ(test::readAll(readFile(folder_ / "diff.png")), test::bytesOf(diff));
}

TEST_P(CompareCommand, EachToleranceFlagCanPassAndFail) {
  using Flags = std::vector<std::string>;
  const std::pair<Flags, Flags> passingAndFailing[] = {
      {{"--max-levels", "40"}, {"--max-levels", "39"}},
      {{"--max-pixels", "6"}, {"--max-pixels", "5"}},
      {{"--max-percent", "0.75"}, {"--max-percent", "0.7"}},
      {{"--max-window-pixels", "4", "--window-size", "2"}, {"--max-window-pixels", "4"}},
      {{"--ignore", "5,6,3,1", "--ignore", "5,7,3,1"}, {"--ignore", "5,6,3,1"}},
      {{"--mask", "b.png"}, {"--mask", "a.png"}},
      {{"--metric", "yiq"}, {"--metric", "YIQ", "--threshold", "0.01", "--ignore-aa"}},
      {{"--metric", "flip", "--threshold", "0.5"}, {"--metric", "flip"}},
      {{"--metric", "ssim", "--threshold", "0.5"}, {"--metric", "ssim", "--threshold", "0.999"}},
  };
  for (const auto& [passing, failing] : passingAndFailing) {
    EXPECT_EQ(exitCodeWith(passing), 0) << testing::PrintToString(passing);
    EXPECT_EQ(exitCodeWith(failing), 1) << testing::PrintToString(failing);
  }
}

TEST_P(CompareCommand, BadInputIsRefusedAndNothingIsWritten) {
  write("cut.png", readFile(folder_ / "a.png").substr(0, 60));
  write("pointer.png", "version https://git-lfs.github.com/spec/v1\n");
  expectRefusal({"compare", "a.png", "cut.png", "--diff", "diff.png"}, "cut.png: damaged PNG");
  expectRefusal({"compare", "pointer.png", "pointer.png"}, "pointer.png: this is a Git LFS pointer");
  expectRefusal({"compare", "a.png", "absent.png"}, "absent.png");
  expectRefusal({"compare", "a.png", "b.png", "--mask", "cut.png"}, "cut.png: damaged PNG");
  expectRefusal({"compare", "a.png", "b.png", "--diff", "./a.png"}, "one of the inputs");
  expectRefusal({"compare", "a.png", "b.png", "--diff", "diff.txt"}, "diff.txt");
  expectRefusal({"compare", "a.png", "b.png", "--threshold", "0.1"}, "--threshold: the exact metric");
  expectRefusal({"compare", "a.png", "b.png", "--max-percent", "101"}, "--max-percent");
  expectRefusal({"compare", "a.png", "b.png", "--ignore", "1,2,3"}, "--ignore");
}

INSTANTIATE_TEST_SUITE_P(Each, CompareCommand, testing::Values("local", "remote"));

}  // namespace
}  // namespace karat
