#include "clients/cli/tests_option.h"

#include "oracle/matrix/check_evidence.h"
#include "oracle/report/reports.h"

namespace karat::cli {

void TestsOption::declare(Arguments& arguments, const Option& out) {
  arguments
      .option("--tests", "DIR", tests_,
              "In place of --out: where failed C++ or Python tests left their frames")
      .excludes(out);
}

std::filesystem::path TestsOption::outputFolder(const std::filesystem::path& out,
                                                const std::filesystem::path& goldens) const {
  if (tests_.empty()) return out;
  if (goldens.empty()) fail(ErrorCode::BadInput, "--tests needs --goldens, the folder that the tests used");
  const FinishedRun run = checkEvidence(tests_, goldens);
  writeReports(run.result, *run.out);
  return tests_;
}

}  // namespace karat::cli
