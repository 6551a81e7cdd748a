#include "clients/cli/scan_command.h"

#include <absl/strings/str_split.h>

#include "clients/cli/scan_text.h"
#include "clients/cli/terminal.h"
#include "kernel/base/printable.h"

namespace karat::cli {
namespace {

v1::PixelBox parseRegion(const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(text, ',');
  if (parts.size() != 4) fail(ErrorCode::BadInput, "\"{}\" is not X,Y,W,H, as in 0,0,640,360", text);
  v1::PixelBox box;
  box.set_x(parsed<uint32_t>(parts[0]));
  box.set_y(parsed<uint32_t>(parts[1]));
  box.set_width(parsed<uint32_t>(parts[2]));
  box.set_height(parsed<uint32_t>(parts[3]));
  return box;
}

class ScanCommand final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.option("IMAGE", "", image_, "A picture in any format that Karat reads").required();
    arguments.custom(
        "--background", "COLOUR",
        [this](const std::string& text) { options_.set_background(printable(text)); },
        "A CSS colour; the default is the commonest colour of the border");
    arguments.custom(
        "--threshold", "LEVELS",
        [this](const std::string& text) { options_.set_threshold(parsed<uint32_t>(text)); },
        "A pixel is painted if a channel differs by more; default 8");
    arguments.custom(
        "--region", "X,Y,W,H",
        [this](const std::string& text) { *options_.mutable_region() = parseRegion(text); },
        "Scan only this box");
  }

  ExitCode run(const SharedOptions& shared) override {
    const v1::ScanReply reply = shared.connect()->scan(ImageSource::file(image_), options_);
    if (shared.json) {
      printJson(reply.scan());
    } else {
      printScan(reply.scan());
    }
    return ExitCode::Success;
  }

 private:
  std::filesystem::path image_;
  v1::ScanOptions options_;
};

}  // namespace

std::unique_ptr<Command> makeScanCommand() { return std::make_unique<ScanCommand>(); }

}  // namespace karat::cli
