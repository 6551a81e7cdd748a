#include "oracle/matrix/verdict.h"

#include <algorithm>

#include "kernel/base/error.h"
#include "oracle/compare/compare.h"
#include "oracle/matrix/blame.h"
#include "oracle/matrix/evidence.h"
#include "oracle/matrix/provenance_change.h"
#include "oracle/scan/scan.h"

namespace karat {
namespace {

using v1::CaseResult;

void compareWithGolden(const Subject& subject, CaseResult& result) {
  if (!subject.golden.exists()) {
    return addFailure(result, CaseResult::MISSING_GOLDEN,
                      fmt::format("The golden folder has no {}.", subject.golden.state.path()));
  }
  if (!result.digest().empty() && result.digest() == subject.goldenContent.digest) return;

  *result.mutable_comparison() =
      compareImages(subject.expected(), subject.actual(), subject.rules().compare()).report;
  if (result.comparison().pass()) return;
  addFailure(result, CaseResult::DIFFERENT, summarise(result.comparison()));
  const uint32_t approvedAt = subject.goldenContent.label.pixelRevision;
  if (subject.scene && approvedAt != 0 && approvedAt != result.pixel_revision()) {
    result.add_messages(
        fmt::format("The golden is from pixel revision {} and this picture from revision {}, so the cause "
                    "may be Karat's release.",
                    approvedAt, result.pixel_revision()));
  }
  if (!subject.scene) return;
  for (const std::string& sentence :
       describeProvenanceChange(subject.goldenContent.label.provenance, result.provenance())) {
    result.add_messages(sentence);
  }
}

void storeEvidence(Subject& subject, std::string_view laneSuffix, OutputFolder& out, CaseResult& result) {
  const std::string file = goldenFileOf(subject);
  if (!subject.scene)
    result.set_digest(digestImage(*openImage(ImageSource::bytes(file, subject.actual().name))));
  *result.mutable_scan() = scan(subject.pixels(), {}, subject.sceneBackground);
  result.set_blank(isBlank(result.scan(), uint64_t{result.width()} * result.height()));
  const StoredPicture actual = storePicture(out, fmt::format("actual{}", laneSuffix), result.name(), file);
  result.set_actual_picture(actual.png);
  result.set_actual_exr(actual.original);
  if (!subject.golden.exists()) return;

  const StoredPicture expected = storePicture(out, "expected", result.name(), subject.golden.bytes);
  result.set_expected_picture(expected.png);
  result.set_expected_exr(expected.original);
  if (!result.has_comparison() || result.comparison().pass()) return;
  const Comparison comparison =
      compareImages(subject.expected(), subject.actual(), subject.rules().compare(), DiffPicture::Png);
  result.set_diff_picture(
      storePicture(out, fmt::format("diff{}", laneSuffix), result.name(), comparison.diffPng).png);
  if (subject.scene) assignBlame(*subject.scene, subject.planned.view, result);
}

}  // namespace

void addFailure(CaseResult& result, CaseResult::Status status, const std::string& message) {
  result.set_status(std::max(result.status(), status));
  result.add_messages(message);
}

void passVerdict(Subject& subject, std::string_view laneSuffix, OutputFolder& out, CaseResult& result) {
  result.set_status(CaseResult::PASSED);
  if (const Expectations expectations = subject.expectations(); expectations.scanCount() > 0) {
    for (const std::string& failure : expectations.judge(subject.pixels(), subject.sceneBackground)) {
      addFailure(result, CaseResult::FAILED_EXPECTATION, failure);
    }
  }
  if (subject.hasGolden()) compareWithGolden(subject, result);
  if (result.status() != CaseResult::PASSED) storeEvidence(subject, laneSuffix, out, result);
}

}  // namespace karat
