#include "clients/cli/init_command.h"

#include <strings.h>

#include "clients/cli/terminal.h"
#include "oracle/matrix/starter.h"

namespace karat::cli {
namespace {

CiSystem parseCiSystem(const std::string& text) {
  if (strcasecmp(text.c_str(), "github") == 0) return CiSystem::GitHub;
  if (strcasecmp(text.c_str(), "gitlab") == 0) return CiSystem::GitLab;
  if (strcasecmp(text.c_str(), "none") == 0) return CiSystem::None;
  fail(ErrorCode::BadInput, "expected github, gitlab or none, not \"{}\"", text);
}

class InitCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("DIR", "", folder_, "The root of your repository; the default is the current folder");
    arguments.custom(
        "--ci", "SYSTEM", [this](const std::string& text) { ci_ = parseCiSystem(text); },
        "github (the default), gitlab or none");
  }

  ExitCode run(const SharedOptions& /*shared*/) override {
    for (const std::filesystem::path& file : writeStarter(folder_, ci_)) printLine("wrote {}", file.string());
    printLine("Add karat-out to .gitignore. Then, in {} folder:", folder_.empty() ? "this" : "that");
    printLine("  karat check matrix.json --goldens goldens");
    printLine("  karat review");
    return ExitCode::Success;
  }

 private:
  std::filesystem::path folder_;
  CiSystem ci_ = CiSystem::GitHub;
};

}  // namespace

std::unique_ptr<Command> makeInitCommand() { return std::make_unique<InitCommand>(); }

}  // namespace karat::cli
