// Settles the background and the region, and turns the integer sums into a report.
#include "oracle/scan/scan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernel/draw/digest.h"
#include "kernel/scene/colour.h"
#include "oracle/scan/convergence.h"
#include "oracle/scan/measure.h"
#include "oracle/scan/runs.h"

namespace karat {
namespace {

constexpr uint32_t kDefaultPaintThreshold = 8;

struct ScanBackground {
  uint32_t rgba = 0;
  // False for the commonest colour of a photograph's border, say, which may well be that of a spoke.
  bool isGround = true;
};

// Transparent pixels count as one colour, and a tie goes to the lowest 0xRRGGBBAA.
ScanBackground commonestBorderColour(const FrameView& frame) {
  struct Stretch {
    uint32_t rgba;
    uint32_t length;
  };
  std::vector<Stretch> stretches;
  uint64_t border = 0;
  const auto count = [&](uint32_t x, uint32_t y) {
    const uint8_t* pixel = frame.row(y) + size_t{4} * x;
    const uint32_t rgba =
        pixel[3] == 0 ? 0 : uint32_t{pixel[0]} << 24 | pixel[1] << 16 | pixel[2] << 8 | pixel[3];
    if (stretches.empty() || stretches.back().rgba != rgba) stretches.push_back({rgba, 0});
    ++stretches.back().length;
    ++border;
  };
  for (uint32_t x = 0; x < frame.width; ++x) count(x, 0);
  for (uint32_t x = 0; x < frame.width && frame.height > 1; ++x) count(x, frame.height - 1);
  for (uint32_t y = 1; y + 1 < frame.height; ++y) count(0, y);
  for (uint32_t y = 1; y + 1 < frame.height && frame.width > 1; ++y) count(frame.width - 1, y);

  std::ranges::sort(stretches, {}, &Stretch::rgba);
  Stretch best{}, current{};
  for (const Stretch& stretch : stretches) {
    current = {stretch.rgba, stretch.length + (stretch.rgba == current.rgba ? current.length : 0)};
    if (current.length > best.length) best = current;
  }
  return {best.rgba, 2 * uint64_t{best.length} > border};
}

std::optional<uint32_t> askedBackground(const v1::ScanOptions& options) {
  if (options.background().empty()) return std::nullopt;
  const std::optional<uint32_t> rgba = parseCssColour(options.background());
  if (!rgba)
    fail(ErrorCode::BadInput, "background: {:?} is not a CSS colour", options.background().substr(0, 80));
  return rgba;
}

InkRule inkRule(const ScanBackground& background, const v1::ScanOptions& options) {
  const auto alpha = static_cast<uint8_t>(background.rgba);
  const auto channel = [&](int shift) { return premultiplied(background.rgba >> shift & 0xff, alpha); };
  return {{channel(24), channel(16), channel(8), alpha},
          static_cast<uint8_t>(options.has_threshold() ? options.threshold() : kDefaultPaintThreshold),
          background.isGround};
}

FrameView cropped(FrameView frame, const v1::PixelBox& region) {
  if (region.x() >= frame.width || region.y() >= frame.height) {
    fail(ErrorCode::BadInput, "region: starts at ({}, {}), outside the {}x{} frame", region.x(), region.y(),
         frame.width, frame.height);
  }
  frame.pixels = frame.row(region.y()) + size_t{4} * region.x();
  frame.width = std::min(region.width(), frame.width - region.x());
  frame.height = std::min(region.height(), frame.height - region.y());
  return frame;
}

double shareOf(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : std::min(static_cast<double>(part) / static_cast<double>(whole), 1.0);
}

void reportPaint(const ScanSums& sums, const v1::PixelBox& region, v1::ScanReport& report) {
  report.set_lit_px(sums.lit);
  report.set_painted_px(sums.painted);
  v1::Point& centroid = *report.mutable_centroid();
  if (sums.painted == 0) return;
  const auto painted = static_cast<double>(sums.painted);
  centroid.set_x(static_cast<double>(sums.paintedTimesX) / painted + 0.5 + region.x());
  centroid.set_y(static_cast<double>(sums.paintedTimesY) / painted + 0.5 + region.y());
  v1::PixelBox& bbox = *report.mutable_bbox();
  bbox.set_x(sums.left + region.x());
  bbox.set_y(sums.top + region.y());
  bbox.set_width(sums.right - sums.left);
  bbox.set_height(sums.bottom - sums.top);
}

void reportSpokes(const Measurement& measurement, const v1::PixelBox& region, v1::ScanReport& report) {
  if (measurement.sums.edgeEnergy == 0) return;
  const Runs runs = findRuns(measurement.grid);
  report.set_spoke_score(shareOf(runs.energy, measurement.sums.edgeEnergy));
  if (const std::optional<Convergence> origin = findConvergence(measurement.grid, runs)) {
    // More digits would only be noise.
    const auto toTenths = [](double position) { return std::floor(position * 10 + 0.5) / 10; };
    report.mutable_spoke_origin()->set_x(toTenths(origin->x + region.x()));
    report.mutable_spoke_origin()->set_y(toTenths(origin->y + region.y()));
  }
}

v1::ScanReport reportOf(const Measurement& measurement, uint64_t pixels, uint32_t background,
                        const v1::PixelBox& region) {
  const ScanSums& sums = measurement.sums;
  v1::ScanReport report;
  report.set_background(fmt::format("#{:08x}", background));
  report.set_coverage(shareOf(sums.painted, pixels));
  // A line one pixel wide has an edge on each side, and scores 1.
  report.set_high_freq_ratio(shareOf(sums.edgeSquared, 2 * sums.inkSquared));
  reportPaint(sums, region, report);
  reportSpokes(measurement, region, report);
  return report;
}

v1::ScanReport reportOn(const FrameView& frame, const v1::ScanOptions& options,
                        std::optional<uint32_t> sceneBackground, const Cancellation& cancellation,
                        const RowReader& alsoRead) {
  validateScanOptions(options);
  if (frame.format != PixelFormat::Rgba8) fail(ErrorCode::BadInput, "only 8-bit frames can be scanned");
  if (frame.width == 0 || frame.height == 0) fail(ErrorCode::BadInput, "the frame has no pixels");
  const FrameView part = options.has_region() ? cropped(frame, options.region()) : frame;
  std::optional<uint32_t> known = askedBackground(options);
  if (!known) known = sceneBackground;
  const ScanBackground background = known ? ScanBackground{*known} : commonestBorderColour(frame);

  return reportOf(measure(part, inkRule(background, options), cancellation, alsoRead),
                  uint64_t{part.width} * part.height, background.rgba, options.region());
}

}  // namespace

void validateScanOptions(const v1::ScanOptions& options) {
  askedBackground(options);
  if (options.threshold() > 254) {
    fail(ErrorCode::BadInput, "threshold: must be from 0 to 254, not {}", options.threshold());
  }
  if (options.has_region() && (options.region().width() == 0 || options.region().height() == 0)) {
    fail(ErrorCode::BadInput, "region: needs a width and a height of at least 1");
  }
}

v1::ScanReport scan(const FrameView& frame, const v1::ScanOptions& options,
                    std::optional<uint32_t> sceneBackground, const Cancellation& cancellation) {
  return reportOn(frame, options, sceneBackground, cancellation, {});
}

std::optional<InkRule> ruleForTallies(const v1::ScanOptions& options, uint32_t sceneBackground) {
  if (options.has_region()) return std::nullopt;
  return inkRule({askedBackground(options).value_or(sceneBackground)}, options);
}

v1::ScanReport scan(const Tallies& tallies, const v1::ScanOptions& options, uint32_t sceneBackground) {
  return reportOf(measure(tallies), uint64_t{tallies.width} * tallies.height,
                  askedBackground(options).value_or(sceneBackground), {});
}

DigestAndScan digestAndScan(const FrameView& frame, const v1::ScanOptions& options,
                            std::optional<uint32_t> sceneBackground, const Cancellation& cancellation) {
  if (options.has_region()) return {digest(frame), scan(frame, options, sceneBackground, cancellation)};
  RowByRowDigest rows(frame);
  v1::ScanReport report =
      reportOn(frame, options, sceneBackground, cancellation, [&](uint32_t y) { rows.addRow(y); });
  return {rows.finish(), std::move(report)};
}

}  // namespace karat
