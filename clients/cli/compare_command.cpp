#include "clients/cli/compare_command.h"

#include "clients/cli/terminal.h"
#include "clients/cli/tolerance_flags.h"
#include "kernel/base/file.h"
#include "kernel/image/encode.h"
#include "kernel/image/formats.h"
#include "oracle/compare/compare.h"

namespace karat::cli {
namespace {

void printComparison(const v1::CompareReport& report) {
  if (report.pass()) printLine("match: {}", summarise(report));
  for (const std::string& reason : report.reasons()) printLine("no match: {}", reason);

  if (report.has_psnr())
    printLine("  mean error {:.3g}, PSNR {:.1f} dB", report.mean_channel_delta(), report.psnr());
  if (report.pass()) return;
  if (report.score() != 0) printLine("  {}", describeScore(report));
  constexpr int kRegionsShown = 5;
  if (report.region_count() < 2) return;
  for (int i = 0; i < std::min(kRegionsShown, report.regions_size()); ++i) {
    const v1::CompareReport::Region& region = report.regions(i);
    printLine("  {}x{} at ({}, {}): {} px", region.width(), region.height(), region.x(), region.y(),
              region.pixels());
  }
  if (report.region_count() > kRegionsShown)
    printLine("  and {} more", report.region_count() - kRegionsShown);
}

class CompareCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("EXPECTED", "", expected_, "The picture that is right").required();
    arguments.option("ACTUAL", "", actual_, "The picture to judge").required();
    arguments.option("--diff", "OUT.png", diff_, "Write a picture of the differences");
    tolerance_.declare(arguments);
  }

  ExitCode run(const SharedOptions& shared) override {
    if (diff_) requireSafeDiffPath();
    const v1::CompareReply reply = shared.connect()->compare(
        ImageSource::file(expected_), ImageSource::file(actual_), tolerance_.options(), diff_.has_value());
    if (diff_) writeDiff(reply.diff_png());
    if (shared.json) {
      printJson(reply.report());
    } else {
      printComparison(reply.report());
    }
    return reply.report().pass() ? ExitCode::Success : ExitCode::Difference;
  }

 private:
  void requireSafeDiffPath() const {
    requireImageExtension(*diff_);
    for (const std::filesystem::path& input : {expected_, actual_, tolerance_.maskFile()}) {
      std::error_code absent;
      if (std::filesystem::equivalent(*diff_, input, absent)) {
        fail(ErrorCode::BadInput, "--diff: {} is one of the inputs, and would be overwritten",
             diff_->string());
      }
    }
  }

  void writeDiff(const std::string& png) const {
    if (formatOfName(*diff_) == FileFormat::Png) return writeFile(*diff_, png);
    writeFile(*diff_, encodeImage(decodeRgba8(ImageSource::bytes(png, "the diff")).view(), *diff_));
  }

  std::filesystem::path expected_;
  std::filesystem::path actual_;
  std::optional<std::filesystem::path> diff_;
  ToleranceFlags tolerance_;
};

}  // namespace

std::unique_ptr<Command> makeCompareCommand() { return std::make_unique<CompareCommand>(); }

}  // namespace karat::cli
