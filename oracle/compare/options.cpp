// Checks a comparison's options, and reads the file that they name.
#include <cmath>

#include "kernel/base/file.h"
#include "oracle/compare/compare.h"

namespace karat {
namespace {

void requireBetween(std::string_view field, double value, double least, double most) {
  if (!(value >= least && value <= most)) {
    fail(ErrorCode::BadInput, "{}: must be from {} to {}, not {}", field, least, most, value);
  }
}

}  // namespace

void validateCompareOptions(const v1::CompareOptions& options) {
  using Options = v1::CompareOptions;
  if (!Options::Metric_IsValid(options.metric())) {
    fail(ErrorCode::BadInput, "metric: {} is no metric", static_cast<int>(options.metric()));
  }
  requireBetween("threshold", options.threshold(), 0, 1);
  if (options.threshold() != 0 && options.metric() == Options::EXACT) {
    fail(ErrorCode::BadInput, "threshold: the exact metric has none; choose yiq, flip or ssim");
  }
  if (options.ignore_aa() && (options.metric() == Options::FLIP || options.metric() == Options::SSIM)) {
    fail(ErrorCode::BadInput, "ignoreAa: applies only to the exact and yiq metrics");
  }
  requireBetween("maxLevels", options.max_levels(), 0, 255);
  requireBetween("maxPercent", options.max_percent(), 0, 100);
  if (options.window_size() != 0) {
    requireBetween("windowSize", options.window_size(), 2, 255);
    if (!options.has_max_window_pixels()) fail(ErrorCode::BadInput, "windowSize: needs maxWindowPixels");
  }
  constexpr int kMostRectangles = 10'000;
  if (options.ignore_size() > kMostRectangles) {
    fail(ErrorCode::OverLimit, "ignore: more than {} rectangles; use a mask", kMostRectangles);
  }
  for (int i = 0; i < options.ignore_size(); ++i) {
    constexpr double kFar = 1e9;
    const v1::Rect& rect = options.ignore(i);
    requireBetween(fmt::format("ignore[{}].x", i), rect.x(), -kFar, kFar);
    requireBetween(fmt::format("ignore[{}].y", i), rect.y(), -kFar, kFar);
    requireBetween(fmt::format("ignore[{}].width", i), rect.width(), 0, kFar);
    requireBetween(fmt::format("ignore[{}].height", i), rect.height(), 0, kFar);
  }
}

void loadMaskFile(v1::CompareOptions& options, const std::filesystem::path& folder) {
  if (!options.has_mask_file()) return;
  const std::filesystem::path path = folder / options.mask_file();
  options.set_mask_image(readFile(path));
  // Once it is bytes, an error could no longer name the file.
  openImage(ImageSource::bytes(options.mask_image(), path.string()));
}

}  // namespace karat
