#include "oracle/compare/verdict.h"

#include <fmt/format.h>

#include <cmath>
#include <string>

#include "oracle/compare/compare.h"

namespace karat {
namespace {

bool isScored(v1::CompareOptions::Metric metric) {
  return metric == v1::CompareOptions::FLIP || metric == v1::CompareOptions::SSIM;
}

std::string pixelsDiffer(uint64_t count) {
  return fmt::format("{} {}", count, count == 1 ? "pixel differs" : "pixels differ");
}

std::string describeDelta(const v1::CompareReport& report) {
  if (report.bit_depth() == 32) return fmt::format("by up to {:.4g}", report.max_channel_delta());
  return fmt::format("by up to {} of {} levels", report.max_channel_delta(), (1U << report.bit_depth()) - 1);
}

std::string describeRegions(const v1::CompareReport& report) {
  const v1::CompareReport::Region& largest = report.regions(0);
  const std::string box =
      fmt::format("{}x{} at ({}, {})", largest.width(), largest.height(), largest.x(), largest.y());
  if (report.region_count() == 1) return "within " + box;
  return fmt::format("in {} regions, the largest {}", report.region_count(), box);
}

// What the counts and the largest delta would leave a reader guessing at.
std::string describeKind(const Tally& tally) {
  if (tally.notANumber > 0) return fmt::format(" (NaN, which never matches, in {})", tally.notANumber);
  if (tally.alphaChanged > 0) return fmt::format(" (alpha changed in {})", tally.alphaChanged);
  if (tally.largestFall == 0 && tally.largestRise > 0) return " (all brighter)";
  return tally.largestRise == 0 && tally.largestFall > 0 ? " (all darker)" : "";
}

void recordMeasures(const PicturePair& pair, const Tally& tally, v1::CompareReport& report) {
  const auto setSize = [](v1::CompareReport::Size& size, const ImageInfo& info) {
    size.set_width(info.width);
    size.set_height(info.height);
  };
  setSize(*report.mutable_expected_size(), pair.expected.info());
  setSize(*report.mutable_actual_size(), pair.actual.info());
  report.set_metric(pair.options.metric());
  report.set_differing_pixels(tally.differing);
  report.set_changed_pixels(tally.changed + tally.unmatched);
  report.set_anti_aliased_pixels(tally.antiAliased);
  report.set_ignored_pixels(tally.ignored);
  report.set_bit_depth(pair.depth.bits());
  report.set_max_channel_delta(tally.largestDelta());
  if (tally.compared == 0) return;

  const double samples = 4.0 * tally.compared;
  report.set_mean_channel_delta(tally.deltaSum / samples);
  if (tally.squaredDeltaSum > 0) {
    report.set_psnr(20 * std::log10(pair.depth.fullScale() / std::sqrt(tally.squaredDeltaSum / samples)));
  }
  if (isScored(report.metric()) && pair.sameSize()) {
    const double error = tally.errorSum / tally.compared;
    report.set_score(report.metric() == v1::CompareOptions::FLIP ? error : 1 - error);
  }
}

void judgeHeaders(const ImageInfo& expected, const ImageInfo& actual, v1::CompareReport& report) {
  if (expected.width != actual.width || expected.height != actual.height) {
    report.add_reasons(fmt::format("the sizes differ: expected {}x{}, got {}x{}", expected.width,
                                   expected.height, actual.width, actual.height));
  }
  if (!expected.profile.agreesWith(actual.profile)) {
    const std::string wanted = expected.profile.describe();
    const std::string got = actual.profile.describe();
    report.add_reasons(fmt::format("the colour profiles conflict: expected {}, got {}", wanted,
                                   got == wanted ? "another of that name" : got));
  }
  if (expected.placement != actual.placement) {
    const auto describe = [](const ImageInfo& info) {
      return info.placement.empty() ? "the default" : info.placement;
    };
    report.add_reasons(fmt::format("the pixels are placed differently: expected {}, got {}",
                                   describe(expected), describe(actual)));
  }
}

void judgeCounts(const v1::CompareOptions& options, const Tally& tally, DensestWindow::Found window,
                 v1::CompareReport& report) {
  const uint64_t differing = tally.differing - tally.unmatched;
  if (differing == 0) return;
  const double percent = 100.0 * differing / tally.compared;
  const auto failOver = [&](const std::string& limit) {
    report.add_reasons(fmt::format("{} ({:.3g}%{}) {}{}, {}", pixelsDiffer(differing), percent,
                                   limit.empty() ? "" : ", over the limit of " + limit, describeDelta(report),
                                   describeKind(tally), describeRegions(report)));
  };
  if (options.has_max_pixels() && differing > options.max_pixels()) {
    failOver(fmt::format("{} {}", options.max_pixels(), options.max_pixels() == 1 ? "pixel" : "pixels"));
  } else if (options.has_max_percent() && percent > options.max_percent()) {
    failOver(fmt::format("{}%", options.max_percent()));
  }
  if (options.has_max_window_pixels() && window.pixels > options.max_window_pixels()) {
    report.add_reasons(fmt::format("{0} in the {1}x{1} window at ({2}, {3}), over the limit of {4}",
                                   pixelsDiffer(window.pixels), windowSideOf(options), window.x, window.y,
                                   options.max_window_pixels()));
  }
  if (options.has_max_pixels() || options.has_max_percent() || options.has_max_window_pixels()) return;

  if (!isScored(options.metric()) || !options.has_threshold()) {
    failOver("");
  } else if (tally.offScale > 0) {
    report.add_reasons(fmt::format("{} in values that the metric cannot weigh: NaN, or outside 0 to 1",
                                   pixelsDiffer(tally.offScale)));
  }
}

void judgeScore(const v1::CompareOptions& options, v1::CompareReport& report) {
  if (!isScored(options.metric()) || !options.has_threshold()) return;
  const bool flip = options.metric() == v1::CompareOptions::FLIP;
  if (flip ? report.score() <= options.threshold() : report.score() >= options.threshold()) return;
  report.add_reasons(fmt::format(
      "{}, {} the threshold of {}{}", describeScore(report), flip ? "over" : "under", options.threshold(),
      report.regions().empty() ? "" : ", with changes " + describeRegions(report)));
}

}  // namespace

uint32_t windowSideOf(const v1::CompareOptions& options) {
  return options.window_size() != 0 ? options.window_size() : 8;
}

void giveVerdict(const PicturePair& pair, const Tally& tally, DensestWindow::Found window,
                 v1::CompareReport& report) {
  recordMeasures(pair, tally, report);
  report.set_window_pixels(window.pixels);
  judgeHeaders(pair.expected.info(), pair.actual.info(), report);
  if (tally.compared == 0) {
    report.add_reasons("every pixel is ignored, so nothing was compared");
  } else if (pair.sameSize()) {
    judgeScore(pair.options, report);
  }
  judgeCounts(pair.options, tally, window, report);
  report.set_pass(report.reasons().empty());
}

std::string describeScore(const v1::CompareReport& report) {
  return fmt::format("{} is {:.6g}", report.metric() == v1::CompareOptions::FLIP ? "mean FLIP" : "SSIM",
                     report.score());
}

std::string summarise(const v1::CompareReport& report) {
  if (!report.pass()) return fmt::format("{}", fmt::join(report.reasons(), "; "));
  std::string summary = report.changed_pixels() == 0
                            ? "no pixel differs"
                            : fmt::format("{} {}, within the tolerance",
                                          pixelsDiffer(report.changed_pixels()), describeDelta(report));
  if (isScored(report.metric())) summary += "; " + describeScore(report);
  if (report.ignored_pixels() > 0) summary += fmt::format("; {} ignored", report.ignored_pixels());
  return summary;
}

}  // namespace karat
