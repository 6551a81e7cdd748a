#include "clients/cli/check_command.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <set>

#include "clients/cli/import_flags.h"
#include "clients/cli/terminal.h"
#include "clients/cli/tolerance_flags.h"
#include "clients/cli/warnings.h"
#include "oracle/matrix/check.h"
#include "oracle/report/reports.h"

namespace karat::cli {
namespace {

class ClientRenderer final : public SceneRenderer {
 public:
  explicit ClientRenderer(const SharedOptions& shared) : shared_(shared) {}

  bool isRemote() const override { return !shared_.server.value_or("").empty(); }

  void drawAll(size_t count, const std::function<v1::RenderRequest(size_t)>& request,
               const std::function<void(size_t, Outcome)>& done) override {
    if (!client_) client_ = shared_.connect();
    client_->renderBatch({count, request, [&](size_t index, BatchOutcome outcome) {
                            auto* rendered = std::get_if<Rendered>(&outcome);
                            if (!rendered) return done(index, std::get<Error>(outcome));
                            done(index, DrawnScene{std::move(rendered->reply), std::move(rendered->frame)});
                          }});
  }

 private:
  const SharedOptions& shared_;
  std::unique_ptr<Client> client_;
};

// On standard error: a bar on a terminal, which is wiped at the end, and elsewhere a line every few seconds.
class ProgressDisplay {
 public:
  ~ProgressDisplay() {
    if (barShown_) std::fputs("\r\033[K", stderr);
  }

  void update(const Progress& progress) {
    using namespace std::chrono_literals;
    const auto now = std::chrono::steady_clock::now();
    const bool atEitherEnd = progress.done == 0 || progress.done == progress.total;
    if (progress.total == 0 || (!atEitherEnd && now - shown_ < (onTerminal_ ? 50ms : 2s))) return;
    shown_ = now;
    const std::string counts =
        fmt::format("{} of {} checked, {} failed", progress.done, progress.total, progress.failed);
    constexpr size_t kBarWidth = 30;
    const std::string bar(kBarWidth * progress.done / progress.total, '#');
    std::fputs(
        (onTerminal_ ? fmt::format("\r[{:.<{}}] {}\033[K", bar, kBarWidth, counts) : counts + "\n").c_str(),
        stderr);
    barShown_ = onTerminal_;
  }

 private:
  bool onTerminal_ = isatty(STDERR_FILENO) != 0;
  bool barShown_ = false;
  std::chrono::steady_clock::time_point shown_;
};

class CheckCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("INPUT", "", options_.input, "A matrix file, or a folder of scenes and pictures")
        .required();
    arguments.option("--goldens", "DIR", options_.goldens, "The folder of goldens").required();
    arguments.option("--out", "DIR", options_.out,
                     "Where the result and reports go; the default is karat-out");
    arguments.option(
        "--filter", "PATTERN", options_.filters,
        "Only the cases whose names hold this text, or match this wildcard pattern; may be repeated");
    arguments.custom(
        "--shard", "K/N", [this](const std::string& text) { setShard(text); },
        "Only the Kth of N equal parts; join their outputs with karat merge");
    arguments.option("--variant", "KEY", options_.variant, "Prefer this variant's goldens, as in linux");
    arguments.option("--platform", "NAME", options_.platform,
                     "What a merged result calls this kind of machine");
    arguments.flag("--prove", options_.prove, "Inject faults, and fail a case that would catch none");
    tolerances_.declare(arguments);
    importFlags_.declare(arguments);
  }

  ExitCode run(const SharedOptions& shared) override {
    if (const v1::CompareOptions given = tolerances_.options(); given.ByteSizeLong() != 0)
      options_.compare = given;
    options_.importOptions = importFlags_.options();
    options_.lane = static_cast<v1::Axes::Lane>(shared.lane);
    options_.laneOverridesMatrix = shared.laneGiven;
    const FinishedRun finished = checkWithProgress(shared);
    appendNornirRows(finished.result);
    std::set<std::string_view> warnedOf;
    for (const v1::CaseResult& one : finished.result.cases()) {
      const v1::Provenance& provenance = one.provenance();
      if (provenance.missing_glyphs().empty() && provenance.warnings().empty()) continue;
      if (warnedOf.insert(one.base_name()).second) printWarnings(one.base_name(), provenance);
    }
    return conclude(finished, shared);
  }

 private:
  void setShard(const std::string& text) {
    const size_t slash = text.find('/');
    if (slash == std::string::npos) fail(ErrorCode::BadInput, "expected K/N, as in 2/8, not \"{}\"", text);
    parseValue(text.substr(0, slash), options_.shard);
    parseValue(text.substr(slash + 1), options_.shardCount);
  }

  FinishedRun checkWithProgress(const SharedOptions& shared) {
    ProgressDisplay display;
    CheckOptions options = options_;
    options.onProgress = [&](const Progress& progress) { display.update(progress); };
    ClientRenderer renderer(shared);
    return check(options, renderer);
  }

  CheckOptions options_{.out = kDefaultOutputFolder};
  ToleranceFlags tolerances_;
  ImportFlags importFlags_;
};

}  // namespace

std::unique_ptr<Command> makeCheckCommand() { return std::make_unique<CheckCommand>(); }

ExitCode conclude(const FinishedRun& run, const SharedOptions& shared) {
  writeReports(run.result, *run.out);
  if (shared.json) {
    printJson(run.result);
  } else {
    printVerbatim(terminalSummary(run.result, run.out->path(), colourOfStandardOutput()));
  }
  const auto& cases = run.result.cases();
  const auto error = std::ranges::find(cases, v1::CaseResult::ERROR, &v1::CaseResult::status);
  if (error == cases.end()) return run.result.pass() ? ExitCode::Success : ExitCode::Difference;

  const auto errors = std::ranges::count(cases, v1::CaseResult::ERROR, &v1::CaseResult::status);
  printDiagnostic(fmt::format("{}{}", error->messages().empty() ? error->name() : error->messages(0),
                              errors > 1 ? fmt::format(" (and {} more errors)", errors - 1) : ""));
  return ExitCode::Trouble;
}

}  // namespace karat::cli
