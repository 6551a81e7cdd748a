// A fixture that runs karat in a folder of its own, in process or through a real server.
#pragma once

#include <gmock/gmock.h>

#include <optional>
#include <set>

#include "kernel/base/file.h"
#include "kernel/message/read.h"
#include "tests/support/program.h"

namespace karat::test {

class ProgramTest : public testing::Test {
 protected:
  static constexpr const char* kScene = R"({"width": 64, "height": 32, "background": "#0c0e16", "layers": [
    {"items": [{"quads": {"shape": "SQUARE", "centers": [20, 10], "radius": [4], "aa": [0], "color": ["red"]}}]}]})";

  ProgramTest() { write("scene.json", kScene); }

  // Later commands find it through KARAT_SERVER.
  void useServer() { environment_.push_back("KARAT_SERVER=" + server_.emplace().address()); }

  void write(const std::string& name, std::string_view content) { writeFile(folder_ / name, content); }

  ProgramResult karat(std::vector<std::string> arguments) {
    return runKarat(std::move(arguments), {folder_.path(), environment_});
  }

  // Of a command that must succeed.
  template <typename Message>
  Message jsonOf(std::vector<std::string> arguments) {
    arguments.emplace_back("--json");
    const ProgramResult result = karat(std::move(arguments));
    EXPECT_EQ(result.exitCode, 0) << result.err;
    EXPECT_EQ(result.err, "");
    Message message;
    readJson(result.out, message);
    return message;
  }

  // Exit code 2, one line that mentions the cause, and no file made, not even a hidden one.
  void expectRefusal(std::vector<std::string> arguments, const std::string& mention) {
    const auto before = files();
    const ProgramResult result = karat(std::move(arguments));
    EXPECT_EQ(result.exitCode, 2) << mention;
    EXPECT_THAT(result.err,
                testing::AllOf(testing::MatchesRegex("karat: [^\n]*\n"), testing::HasSubstr(mention)));
    EXPECT_EQ(result.out, "");
    EXPECT_EQ(files(), before);
  }

  ScratchFolder folder_;
  std::vector<std::string> environment_;

 private:
  std::set<std::filesystem::path> files() const {
    return {std::filesystem::directory_iterator(folder_.path()), std::filesystem::directory_iterator()};
  }

  std::optional<TestServer> server_;
};

// Its parameter is "local" or "remote".
class EitherWayTest : public ProgramTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "remote") useServer();
  }
};

}  // namespace karat::test
