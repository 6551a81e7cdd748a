#include "oracle/matrix/check_evidence.h"

#include "oracle/golden/golden_folder.h"
#include "oracle/golden/test_evidence.h"
#include "oracle/matrix/find_files.h"
#include "oracle/matrix/verdict.h"

namespace karat {
namespace {

class PicturesOnly final : public SceneRenderer {
 public:
  bool isRemote() const override { return false; }

  void drawAll(size_t /*count*/, const std::function<v1::RenderRequest(size_t)>& /*request*/,
               const std::function<void(size_t, Outcome)>& /*done*/) override {
    fail(ErrorCode::BadInput, "there is a scene among the tests' frames");
  }
};

}  // namespace

FinishedRun checkEvidence(const std::filesystem::path& folder, const std::filesystem::path& goldens) {
  const TestEvidence evidence(folder, goldens);
  if (findFiles(evidence.actualFolder(), "**", goldens).empty())
    fail(ErrorCode::BadInput, "{}: no failed test has left a frame here", folder.string());

  PicturesOnly renderer;
  // Tests that pass leave nothing. The filter keeps their goldens from counting as vanished.
  FinishedRun run = check(
      {.input = evidence.actualFolder(), .goldens = goldens, .out = folder, .filters = {"*"}}, renderer);
  for (v1::CaseResult& result : *run.result.mutable_cases()) {
    if (result.status() != v1::CaseResult::PASSED &&
        result.golden().fingerprint() !=
            evidence.goldenFingerprint(result.name(), extensionOfGolden(result.golden().path()))) {
      result.clear_messages();
      addFailure(result, v1::CaseResult::ERROR,
                 "The golden has changed since the test ran. Run the test again.");
    }
  }
  finish(run);
  return run;
}

}  // namespace karat
