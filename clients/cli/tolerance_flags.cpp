#include "clients/cli/tolerance_flags.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "oracle/compare/compare.h"

namespace karat::cli {
namespace {

v1::Rect parseRectangle(const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(text, ',');
  if (parts.size() != 4) fail(ErrorCode::BadInput, "\"{}\" is not X,Y,W,H, as in 0,0,640,40", text);
  v1::Rect rect;
  rect.set_x(parsed<double>(parts[0]));
  rect.set_y(parsed<double>(parts[1]));
  rect.set_width(parsed<double>(parts[2]));
  rect.set_height(parsed<double>(parts[3]));
  return rect;
}

template <typename T>
Arguments::Setter fieldSetter(v1::CompareOptions& options, void (v1::CompareOptions::*set)(T)) {
  return [&options, set](const std::string& text) { (options.*set)(parsed<T>(text)); };
}

}  // namespace

void ToleranceFlags::declare(Arguments& arguments) {
  using Options = v1::CompareOptions;
  arguments.custom("--metric", "exact|yiq|flip|ssim", fieldSetter(options_, &Options::set_metric),
                   "How pixels are weighed; default exact");
  arguments.custom("--threshold", "T", fieldSetter(options_, &Options::set_threshold),
                   "0 to 1: yiq's distance (default 0.1), the highest mean FLIP, or the lowest SSIM");
  arguments.flag("--ignore-aa", ignoreAntiAliasing_, "Do not count anti-aliased pixels");
  arguments.custom("--max-levels", "LEVELS", fieldSetter(options_, &Options::set_max_levels),
                   "Do not count pixels whose channels moved by at most this many levels of 255");
  arguments.custom("--max-pixels", "N", fieldSetter(options_, &Options::set_max_pixels),
                   "Let this many pixels differ");
  arguments.custom("--max-percent", "PERCENT", fieldSetter(options_, &Options::set_max_percent),
                   "Let this share of the pixels differ");
  arguments.custom("--max-window-pixels", "N", fieldSetter(options_, &Options::set_max_window_pixels),
                   "Let this many pixels differ within any one window");
  arguments.custom("--window-size", "PIXELS", fieldSetter(options_, &Options::set_window_size),
                   "The side of that window; default 8");
  arguments.repeated(
      "--ignore", "X,Y,W,H",
      [this](const std::string& text) { *options_.add_ignore() = parseRectangle(text); },
      "Do not compare this rectangle; may be repeated");
  arguments.custom(
      "--mask", "IMAGE", [this](const std::string& text) { options_.set_mask_file(text); },
      "Do not compare where this picture is neither black nor transparent");
}

v1::CompareOptions ToleranceFlags::options() const {
  v1::CompareOptions options = options_;
  options.set_ignore_aa(ignoreAntiAliasing_);
  try {
    validateCompareOptions(options);
  } catch (const Error& error) {
    // Each flag is its field's name in another spelling.
    const std::string message =
        absl::StrReplaceAll(error.what(), {{"ignoreAa", "ignore-aa"},
                                           {"maxLevels", "max-levels"},
                                           {"maxPercent", "max-percent"},
                                           {"windowSize", "window-size"},
                                           {"maxWindowPixels", "--max-window-pixels"}});
    throw Error(error.code(), "--" + message);
  }
  loadMaskFile(options);
  return options;
}

}  // namespace karat::cli
