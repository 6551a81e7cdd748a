// The output folder: what Karat may delete there, and taking it elsewhere.
#include "kernel/base/file.h"
#include "kernel/message/write.h"
#include "tests/oracle/matrix/project.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

namespace fs = std::filesystem;

class Output : public Project {
 protected:
  Output() { write("cases/a.json", discScene()); }
};

TEST_F(Output, KaratDeletesOnlyWhatItWrote) {
  write("out/notes.txt", "mine");
  check();
  write("out/pictures/actual/mine.png", "mine");
  approveAll();
  EXPECT_TRUE(check().pass());
  EXPECT_FALSE(fs::exists("out/pictures/actual/a.png"));
  EXPECT_EQ(readFile("out/notes.txt") + readFile("out/pictures/actual/mine.png"), "minemine");
}

TEST_F(Output, KaratReplacesOnlyWhatItWrote) {
  for (const std::string name : {"result.json", "karat-files.txt"}) {
    options.out = name + ".out";
    write(options.out / name, "mine\n");
    EXPECT_THAT([&] { check(); }, FailsWith(ErrorCode::BadInput, name + ": Karat did not write this"));
    EXPECT_EQ(readFile(options.out / name), "mine\n");
  }
}

TEST_F(Output, ItsPathsCannotLeadOutside) {
  check();
  const std::string list = readFile("out/karat-files.txt");
  fs::create_directory_symlink("../cases", "out/link");
  fs::create_symlink("../cases/a.json", "out/file");
  EXPECT_THROW(readOutputFile("out", "file"), Error);
  for (const char* path : {"../cases/a.json", "link/a.json"}) {
    EXPECT_THROW(readOutputFile("out", path), Error);
    write("out/karat-files.txt", list + path + "\n");
    EXPECT_THROW(check(), Error);
    EXPECT_TRUE(fs::exists("cases/a.json"));
  }
}

TEST_F(Output, ItCannotHoldTheGoldensOrTheInputOrTwoRuns) {
  for (const char* out : {"goldens", "cases"}) {
    options.out = out;
    EXPECT_THAT([&] { check(); }, FailsWith(ErrorCode::BadInput, "choose another --out"));
  }
  const OutputFolder taken(options.out = "out");
  EXPECT_THAT([&] { check(); }, FailsWith(ErrorCode::Fault, "another run"));
}

TEST_F(Output, ItCanBeApprovedInAnotherCheckout) {
  for (const char* checkout : {"ci", "laptop"}) write(fs::path(checkout) / "cases/a.json", discScene());
  fs::current_path("ci");
  options = {.input = folder / "ci/cases", .goldens = folder / "ci/goldens", .out = folder / "ci/out"};
  check();
  EXPECT_THAT(readFile("out/result.json"), testing::Not(testing::HasSubstr(folder.path())));
  fs::current_path(folder / "laptop");
  fs::rename("../ci/out", "../artifact");
  fs::remove_all("../ci");

  options = {.input = "cases", .goldens = "goldens", .out = "../artifact"};
  EXPECT_EQ(outcomesOf(approveAll()), (Statuses{{"a", "WRITTEN"}}));
  EXPECT_TRUE(check().pass());
}

TEST_F(Output, GoldensOutsideTheCurrentFolderAreFoundOnlyWhileItHasNotMoved) {
  fs::create_directory("build");
  fs::current_path("build");
  options = {.input = "../cases", .goldens = "../goldens", .out = "out"};
  check();
  fs::copy("out", "copy", fs::copy_options::recursive);
  EXPECT_THAT([] { approve({.out = "copy", .all = true}); }, FailsWith(ErrorCode::BadInput, "--goldens"));
  approveAll();
  EXPECT_TRUE(check().pass());
}

}  // namespace
}  // namespace karat::test
