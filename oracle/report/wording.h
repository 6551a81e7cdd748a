// What the text reports say about a run, written once so that they agree. All that these functions return has
// been through printable().
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "karat/v1/matrix.pb.h"

namespace karat {

// As in "missing golden".
std::string_view statusName(v1::CaseResult::Status status);

// Why the run fails as a whole, whatever its cases say.
std::optional<std::string> problemWithRun(const v1::RunResult& result);

// As in "2 different, 1 error, 97 passed".
std::string tallyOf(const v1::RunResult& result);

// Tells apart the results that share a name, by whichever of lane and platform vary in the run.
class ResultLabels {
 public:
  explicit ResultLabels(const v1::RunResult& result);

  // As in "gpu on linux-x86_64". Empty if nothing varies.
  std::string place(const v1::CaseResult& result) const;
  // As in "map@dark [gpu]".
  std::string title(const v1::CaseResult& result) const;

 private:
  bool lanesVary_ = false;
  bool platformsVary_ = false;
};

// A line each: the messages, the largest changed regions and what draws in them, and the faults that slipped
// by.
std::vector<std::string> explain(const v1::CaseResult& result);

// The results of one case that have the same thing to say.
struct Finding {
  const v1::CaseResult* result = nullptr;  // the first of them
  std::string places;                      // as in "cpu, gpu"
  std::vector<std::string> lines;
};

// Failures, the gravest first, and then the passes that missed an injected fault. At most `most`.
struct Findings {
  std::vector<Finding> listed;
  size_t unlistedResults = 0;
};
Findings findingsOf(const v1::RunResult& result, size_t most);

// A command that can be pasted into a POSIX shell.
struct NextStep {
  std::string_view purpose;
  std::string command;
};
std::vector<NextStep> nextSteps(const v1::RunResult& result, const std::filesystem::path& out);

}  // namespace karat
