// Rows for nornir's test matrix.
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "kernel/base/error.h"
#include "kernel/message/write.h"
#include "oracle/report/formats.h"
#include "oracle/report/reports.h"
#include "oracle/report/wording.h"

namespace karat {
namespace {

struct LaneRow {
  v1::CaseResult::LaneOutcome outcome;
  std::string_view name;
};

constexpr std::array<LaneRow, 3> kLaneRows{{
    {v1::CaseResult::CPU_RENDER, "cpu_render"},
    {v1::CaseResult::GPU_RENDER, "gpu_render"},
    {v1::CaseResult::GPU_RENDER_CPU_FALLBACK, "gpu_render_cpu_fallback"},
}};

}  // namespace

std::string nornirRows(const v1::RunResult& result, std::string_view repository) {
  const std::string common =
      fmt::format(R"("run_id":"","repo":{},"suite":{})", jsonString(repository), jsonString(result.input()));
  std::vector<std::string> rows;
  const auto addRow = [&](std::string_view name, bool pass, double milliseconds, std::string_view message) {
    rows.push_back(fmt::format(R"({{{},"test_name":{},"status":"{}","duration_ms":{:.3f},"ts_micros":0,)"
                               R"("message":{},"aspect":"functional","metric":{}}})",
                               common, jsonString(name), pass ? "pass" : "fail", milliseconds,
                               jsonString(message), pass ? 0 : 1));
  };

  if (const std::optional<std::string> problem = problemWithRun(result))
    addRow("(the run)", false, 0, *problem);
  const ResultLabels labels(result);
  for (const v1::CaseResult& each : result.cases()) {
    addRow(labels.title(each), each.status() == v1::CaseResult::PASSED, each.duration_ms(),
           fmt::format("{}", fmt::join(explain(each), "; ")));
  }
  for (const auto& [outcome, name] : kLaneRows) {
    size_t drawn = 0, passed = 0;
    double milliseconds = 0;
    for (const v1::CaseResult& each : result.cases()) {
      if (each.lane_outcome() != outcome) continue;
      ++drawn;
      passed += each.status() == v1::CaseResult::PASSED ? 1 : 0;
      milliseconds += each.duration_ms();
    }
    if (drawn > 0) addRow(name, passed == drawn, milliseconds, fmt::format("{} of {} passed", passed, drawn));
  }
  return fmt::format("[{}]\n", fmt::join(rows, ","));
}

void appendNornirRows(const v1::RunResult& result) {
  const char* path = std::getenv("NORNIR_TESTMATRIX_OUT");
  if (!path || !*path) return;
  const char* repository = std::getenv("NORNIR_TESTMATRIX_REPO");
  const std::string line = nornirRows(result, repository ? repository : "");

  // Other test programs append to the same file at the same time. One write keeps the line whole.
  const int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  const ssize_t written = file < 0 ? -1 : write(file, line.data(), line.size());
  const int reason = written < 0 ? errno : ENOSPC;
  if (file >= 0) close(file);
  if (written != std::ssize(line)) {
    fail(ErrorCode::Fault, "NORNIR_TESTMATRIX_OUT: cannot append to {}: {}", path,
         std::generic_category().message(reason));
  }
}

}  // namespace karat
