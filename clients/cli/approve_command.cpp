#include "clients/cli/approve_command.h"

#include <algorithm>

#include "clients/cli/terminal.h"
#include "clients/cli/tests_option.h"
#include "oracle/golden/approve.h"
#include "oracle/golden/output_folder.h"

namespace karat::cli {
namespace {

void printApproval(const v1::ApprovalReport& report) {
  using Entry = v1::ApprovalReport::Entry;
  for (const Entry& entry : report.entries()) {
    const std::string file = (std::filesystem::path(report.goldens()) / entry.path()).string();
    if (entry.outcome() == Entry::WRITTEN) printLine("wrote {}", file);
    if (entry.outcome() == Entry::PRUNED) printLine("deleted {}", file);
  }
  const auto count = [&](Entry::Outcome outcome) {
    return std::ranges::count(report.entries(), outcome, &Entry::outcome);
  };
  if (report.entries().empty()) return printLine("Nothing to approve.");
  printLine("{} written, {} unchanged, {} deleted, {} refused", count(Entry::WRITTEN),
            count(Entry::UNCHANGED), count(Entry::PRUNED), count(Entry::REFUSED));
}

class ApproveCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("NAME", "", options_.names, "The cases to approve");
    arguments.flag("--all", options_.all, "Approve every case that did not pass");
    tests_.declare(arguments, arguments.option("--out", "DIR", options_.out,
                                               "The check's output folder; the default is karat-out"));
    arguments.option("--goldens", "DIR", options_.goldens,
                     "The folder of goldens; the default is the check's");
    arguments.option("--variant", "KEY", options_.variant,
                     "Write only this variant's goldens; the default is the check's");
    arguments.flag("--allow-blank", options_.allowBlank, "Approve pictures that are all one colour too");
    arguments.flag("--prune", options_.prune, "Delete the goldens whose cases have vanished");
  }

  ExitCode run(const SharedOptions& shared) override {
    options_.out = tests_.outputFolder(options_.out, options_.goldens);
    const v1::ApprovalReport report = approve(options_);
    for (const auto& entry : report.entries()) {
      if (entry.outcome() == v1::ApprovalReport::Entry::REFUSED)
        printDiagnostic(fmt::format("refused {}: {}", entry.name(), entry.reason()));
    }
    shared.json ? printJson(report) : printApproval(report);
    return report.pass() ? ExitCode::Success : ExitCode::Difference;
  }

 private:
  ApproveOptions options_{.out = kDefaultOutputFolder};
  TestsOption tests_;
};

}  // namespace

std::unique_ptr<Command> makeApproveCommand() { return std::make_unique<ApproveCommand>(); }

}  // namespace karat::cli
