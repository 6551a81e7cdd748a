#include "clients/cpp/include/karat/golden.h"

#include "clients/cpp/boundary.h"
#include "kernel/base/printable.h"
#include "kernel/image/encode.h"
#include "oracle/compare/compare.h"
#include "oracle/golden/golden_folder.h"
#include "oracle/golden/paths.h"
#include "oracle/golden/test_evidence.h"

namespace karat::api {
namespace {

static_assert(int{v1::CompareOptions::SSIM} == static_cast<int>(Tolerance::Metric::Ssim));

v1::CompareOptions optionsOf(const Tolerance& tolerance) {
  v1::CompareOptions options;
  options.set_metric(static_cast<v1::CompareOptions::Metric>(tolerance.metric));
  options.set_ignore_aa(tolerance.ignore_aa);
  options.set_max_levels(tolerance.max_levels);
  if (tolerance.threshold) options.set_threshold(*tolerance.threshold);
  if (tolerance.max_pixels) options.set_max_pixels(*tolerance.max_pixels);
  if (tolerance.max_percent) options.set_max_percent(*tolerance.max_percent);
  if (tolerance.max_window_pixels) options.set_max_window_pixels(*tolerance.max_window_pixels);
  return options;
}

// Absolute, because a test runner seldom works in the folder that its user stands in.
std::filesystem::path folderOf(const std::filesystem::path& given, const char* variable,
                               const char* otherwise) {
  return resolved(given.empty() ? variableOr(variable, otherwise) : given.native());
}

struct Trial {
  Trial(const Frame& frame, const std::string& name, const GoldenOptions& options)
      : actual(pixelsOf(frame)),
        tolerance(optionsOf(options.tolerance)),
        goldens(folderOf(options.goldens, "KARAT_GOLDENS", "goldens"), ""),
        evidence(folderOf(options.out, "KARAT_TESTS_OUT", "karat-out/tests"), goldens.root()),
        golden(goldens.read(goldens.ownPath(name, kPngGolden))) {}

  Comparison compare(DiffPicture diff) const {
    return compareImages(ImageSource::bytes(golden.bytes, golden.file), ImageSource::frame(actual), tolerance,
                         diff);
  }

  FrameView actual;
  v1::CompareOptions tolerance;
  GoldenFolder goldens;
  TestEvidence evidence;
  Golden golden;
};

}  // namespace

GoldenMatch match_golden(const Frame& frame, const std::string& name, const GoldenOptions& options) {
  return withPublicErrors([&] {
    const Trial trial(frame, name, options);
    if (!trial.golden.exists()) return GoldenMatch::Missing;
    if (!trial.compare(DiffPicture::None).report.pass()) return GoldenMatch::Different;
    trial.evidence.forget(name);
    return GoldenMatch::Same;
  });
}

std::string report_mismatch(const Frame& frame, const std::string& name, const GoldenOptions& options) {
  return withPublicErrors([&] {
    const Trial trial(frame, name, options);
    const Comparison comparison = trial.golden.exists() ? trial.compare(DiffPicture::Png) : Comparison();
    trial.evidence.leave(name, encodePng(trial.actual), trial.golden.bytes, comparison.diffPng);

    const std::string folders =
        fmt::format("--tests {} --goldens {}", shellWord(trial.evidence.root().native()),
                    shellWord(trial.goldens.root().native()));
    return fmt::format(
        "\n{}\nTo look at the pictures: karat review {}\nTo approve this one: karat approve {} {}{}",
        trial.golden.exists() ? summarise(comparison.report)
                              : fmt::format("There is no golden at {}.", printable(trial.golden.file)),
        folders, folders, name.starts_with('-') ? "-- " : "", shellWord(name));
  });
}

}  // namespace karat::api
