// How the program starts and ends.
#include <csignal>

#include "karat/v1/service.pb.h"
#include "kernel/base/simd.h"
#include "tests/clients/cli/program_test.h"
#include "tests/support/waiting.h"

namespace karat {
namespace {

using Process = test::ProgramTest;

TEST_F(Process, LoadsNoLibraryFromTheWorkingFolder) {
  for (const char* name : {"libc.so.6", "libm.so.6", "libtbb.so.12"}) write(name, "not a library");
  EXPECT_EQ(karat({"render", "scene.json", "-o", "a.png"}).err, "");
  useServer();
  EXPECT_EQ(karat({"render", "scene.json", "-o", "a.png"}).err, "");
}

TEST_F(Process, LoadsTheSharedCppLibraryOnlyOnceItIsNeeded) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizers need it from the start";
#endif
  write("a.svg", R"(<svg width="8" height="8"><circle r="4"/></svg>)");
  environment_ = {"LD_DEBUG=files"};
  EXPECT_THAT(karat({"render", "a.svg", "-o", "a.png", "--threads", "1"}).err,
              testing::Not(testing::HasSubstr("libstdc++")));
  EXPECT_THAT(karat({"render", "scene.json", "-o", "a.png"}).err, testing::HasSubstr("libstdc++"));
}

TEST_F(Process, ItsModulesLackNoFunction) {
  environment_ = {"LD_BIND_NOW=1"};
  EXPECT_EQ(karat({"render", "scene.json", "-o", "a.png"}).err, "");
}

TEST_F(Process, AnErrorComesOutOfTheImageModule) {
  ASSERT_EQ(karat({"render", "scene.json", "-o", "whole.exr"}).exitCode, 0);
  const std::string whole = readFile(folder_ / "whole.exr");
  write("cut.exr", whole.substr(0, whole.size() - 20));
  expectRefusal({"compare", "whole.exr", "cut.exr"}, "cut.exr");
}

TEST_F(Process, FindsTheInstructionSetsThatHighwayDoes) {
  const auto info = jsonOf<v1::InfoReply>({"info"});
  EXPECT_THAT(info.instruction_sets(), testing::ElementsAreArray(availableInstructionSets()));
  for (const std::string& name : availableInstructionSets()) {
    environment_ = {"KARAT_SIMD=" + name};
    EXPECT_EQ(jsonOf<v1::BenchReply>({"bench", "scene.json", "--runs", "1"}).instruction_set(), name);
  }
}

TEST_F(Process, ASignalLeavesNoUnfinishedFile) {
  const auto fileCount = [&] {
    return std::distance(std::filesystem::directory_iterator(folder_.path()), {});
  };
  for (const auto& [output, signal] : {std::pair{"a.gif", SIGTERM}, {"a.ans", SIGHUP}}) {
    test::KaratProcess process({"render", "scene.json", "-o", output, "--frames", "10000", "--scale", "20"},
                               {folder_.path()});
    ASSERT_TRUE(test::eventually([&] { return fileCount() == 2; }));
    process.signal(signal);
    EXPECT_EQ(process.wait().exitCode, 128 + signal);
    EXPECT_EQ(fileCount(), 1) << output;
  }
}

}  // namespace
}  // namespace karat
