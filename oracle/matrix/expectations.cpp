#include "oracle/matrix/expectations.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernel/base/error.h"
#include "oracle/scan/scan.h"

namespace karat {
namespace {

using v1::Expectation;
using v1::ScanReport;

struct RangedMetric {
  const char* name;
  bool (Expectation::*given)() const;
  const Expectation::Range& (Expectation::*range)() const;
  double (*value)(const ScanReport&);
  bool isShare;
};

constexpr std::array<RangedMetric, 5> kRangedMetrics{{
    {"spokeScore", &Expectation::has_spoke_score, &Expectation::spoke_score,
     [](const ScanReport& r) { return r.spoke_score(); }, true},
    {"highFreqRatio", &Expectation::has_high_freq_ratio, &Expectation::high_freq_ratio,
     [](const ScanReport& r) { return r.high_freq_ratio(); }, true},
    {"coverage", &Expectation::has_coverage, &Expectation::coverage,
     [](const ScanReport& r) { return r.coverage(); }, true},
    {"litPx", &Expectation::has_lit_px, &Expectation::lit_px,
     [](const ScanReport& r) -> double { return r.lit_px(); }, false},
    {"paintedPx", &Expectation::has_painted_px, &Expectation::painted_px,
     [](const ScanReport& r) -> double { return r.painted_px(); }, false},
}};

// Left, top, right and bottom.
using Edges = std::array<double, 4>;

template <typename Box>
Edges edgesOf(const Box& box, double scaleX = 1, double scaleY = 1) {
  const double x = box.x();
  const double y = box.y();
  return {x * scaleX, y * scaleY, (x + box.width()) * scaleX, (y + box.height()) * scaleY};
}

double scaleXOf(const FrameGeometry& geometry) {
  return static_cast<double>(geometry.width) / geometry.sceneWidth;
}
double scaleYOf(const FrameGeometry& geometry) {
  return static_cast<double>(geometry.height) / geometry.sceneHeight;
}

std::string describeEdges(const Edges& edges) {
  return fmt::format("{:g}x{:g} at ({:g}, {:g})", edges[2] - edges[0], edges[3] - edges[1], edges[0],
                     edges[1]);
}

bool liesInside(const v1::PixelBox& box, const v1::PixelBox& outer) {
  const Edges a = edgesOf(box);
  const Edges b = edgesOf(outer);
  return a[0] >= b[0] && a[1] >= b[1] && a[2] <= b[2] && a[3] <= b[3];
}

v1::ScanOptions wholeFrameOptions(const Expectation& expectation) {
  v1::ScanOptions options;
  options.set_background(expectation.background());
  if (expectation.has_threshold()) options.set_threshold(expectation.threshold());
  return options;
}

bool expectsBlankFrame(const Expectation& expectation) {
  const bool noLitPixel = expectation.lit_px().has_max() && expectation.lit_px().max() == 0;
  return !expectation.has_region() && (expectation.blank() || noLitPixel);
}

}  // namespace

void validateExpectation(const Expectation& expectation, const std::string& path) {
  const auto require = [&](bool holds, std::string_view field, std::string_view problem) {
    if (!holds) fail(ErrorCode::BadInput, "{}.{}: {}", path, field, problem);
  };
  const auto requireArea = [&](bool given, const auto& rect, std::string_view field) {
    require(!given || (rect.width() > 0 && rect.height() > 0), field, "its width and height must be above 0");
  };
  try {
    validateScanOptions(wholeFrameOptions(expectation));
  } catch (const Error& error) {
    fail(error.code(), "{}.{}", path, error.what());
  }
  requireArea(expectation.has_region(), expectation.region(), "region");
  requireArea(expectation.has_bbox_inside(), expectation.bbox_inside(), "bboxInside");
  requireArea(expectation.has_bbox_near(), expectation.bbox_near(), "bboxNear");
  requireArea(expectation.has_no_ink_outside(), expectation.no_ink_outside(), "noInkOutside");
  require(expectation.bbox_near().within() >= 0, "bboxNear.within", "cannot be negative");
  require(expectation.centroid_near().within() >= 0, "centroidNear.within", "cannot be negative");

  bool statesSomething = expectation.has_bbox_inside() || expectation.has_bbox_near() ||
                         expectation.has_centroid_near() || expectation.has_no_ink_outside() ||
                         expectation.has_blank();
  for (const RangedMetric& metric : kRangedMetrics) {
    if (!(expectation.*metric.given)()) continue;
    const Expectation::Range& range = (expectation.*metric.range)();
    require(range.has_min() || range.has_max(), metric.name, "give min, max or both");
    require(range.min() >= 0 && range.max() >= 0, metric.name, "it is never negative");
    require(!metric.isShare || (range.min() <= 1 && range.max() <= 1), metric.name, "it runs from 0 to 1");
    require(!range.has_max() || range.min() <= range.max(), metric.name, "min is above max");
    statesSomething = true;
  }
  if (!statesSomething) fail(ErrorCode::BadInput, "{}: it states no condition", path);
}

bool isBlank(const ScanReport& report, uint64_t area) {
  return report.lit_px() == 0 || (report.lit_px() == area && report.high_freq_ratio() == 0);
}

v1::PixelBox touchedPixels(const v1::Rect& rect, const FrameGeometry& geometry) {
  // Scaling can leave an edge a rounding error past a whole pixel.
  constexpr double kSlack = 1e-6;
  const Edges edges = edgesOf(rect, scaleXOf(geometry), scaleYOf(geometry));
  const auto within = [](double edge, uint32_t side) {
    return static_cast<uint32_t>(std::clamp<double>(edge, 0, side));
  };
  v1::PixelBox box;
  box.set_x(within(std::floor(edges[0] + kSlack), geometry.width));
  box.set_y(within(std::floor(edges[1] + kSlack), geometry.height));
  box.set_width(std::max(within(std::ceil(edges[2] - kSlack), geometry.width), box.x()) - box.x());
  box.set_height(std::max(within(std::ceil(edges[3] - kSlack), geometry.height), box.y()) - box.y());
  return box;
}

Expectations::Expectations(const v1::Case& rules, const FrameGeometry& geometry, bool refuseBlank) {
  if (refuseBlank && std::ranges::none_of(rules.expect(), expectsBlankFrame)) {
    require({}, [area = uint64_t{geometry.width} * geometry.height](const ScanReport& report) {
      return isBlank(report, area) ? R"(The frame is blank. If it should be, expect "blank": true.)" : "";
    });
  }
  for (const Expectation& expectation : rules.expect()) add(expectation, geometry);
}

void Expectations::add(const Expectation& expectation, const FrameGeometry& geometry) {
  v1::ScanOptions options = wholeFrameOptions(expectation);
  uint64_t area = uint64_t{geometry.width} * geometry.height;
  std::string where;
  if (expectation.has_region()) {
    const v1::PixelBox& region = *options.mutable_region() = touchedPixels(expectation.region(), geometry);
    area = uint64_t{region.width()} * region.height();
    if (area == 0) {
      fail(ErrorCode::BadInput, "the expectation's region, {}, lies outside the frame",
           describeEdges(edgesOf(expectation.region())));
    }
    where = " in the region " + describeEdges(edgesOf(region));
  }
  const auto requirePainted = [&](std::string_view name, const Condition& condition) {
    require(options, [=](const ScanReport& report) {
      return report.has_bbox() ? condition(report)
                               : fmt::format("Nothing is painted{}, so {} fails.", where, name);
    });
  };
  const double scaleX = scaleXOf(geometry);
  const double scaleY = scaleYOf(geometry);

  for (const RangedMetric& metric : kRangedMetrics) {
    if (!(expectation.*metric.given)()) continue;
    require(options,
            [&metric, range = (expectation.*metric.range)(), where](const ScanReport& report) -> std::string {
              const double value = metric.value(report);
              const bool low = value < range.min();
              if (!low && !(range.has_max() && value > range.max())) return {};
              return fmt::format("{}{} is {:.{}g}; expected at {} {}.", metric.name, where, value,
                                 metric.isShare ? 4 : 10, low ? "least" : "most",
                                 low ? range.min() : range.max());
            });
  }
  if (expectation.has_blank()) {
    require(options, [=, wanted = expectation.blank()](const ScanReport& report) -> std::string {
      if (isBlank(report, area) == wanted) return {};
      return wanted ? fmt::format("{} pixels are lit{}; expected none.", report.lit_px(), where)
                    : fmt::format("The frame is blank{}.", where);
    });
  }
  if (expectation.has_bbox_inside()) {
    requirePainted("bboxInside",
                   [=, outer = touchedPixels(expectation.bbox_inside(), geometry)](
                       const ScanReport& report) -> std::string {
                     if (liesInside(report.bbox(), outer)) return {};
                     return fmt::format("bbox{} is {}; expected inside {}.", where,
                                        describeEdges(edgesOf(report.bbox())), describeEdges(edgesOf(outer)));
                   });
  }
  if (expectation.has_bbox_near()) {
    const Edges wanted = edgesOf(expectation.bbox_near(), scaleX, scaleY);
    const double within = expectation.bbox_near().within() * std::max(scaleX, scaleY);
    requirePainted("bboxNear", [=](const ScanReport& report) -> std::string {
      const Edges found = edgesOf(report.bbox());
      if (std::ranges::equal(found, wanted, [=](double a, double b) { return std::abs(a - b) <= within; }))
        return {};
      return fmt::format("bbox{} is {}; expected within {:g} px of {}.", where, describeEdges(found), within,
                         describeEdges(wanted));
    });
  }
  if (expectation.has_centroid_near()) {
    const double x = expectation.centroid_near().x() * scaleX;
    const double y = expectation.centroid_near().y() * scaleY;
    const double within = expectation.centroid_near().within() * std::max(scaleX, scaleY);
    requirePainted("centroidNear", [=](const ScanReport& report) -> std::string {
      const double dx = report.centroid().x() - x;
      const double dy = report.centroid().y() - y;
      if (std::sqrt(dx * dx + dy * dy) <= within) return {};
      return fmt::format("centroid{} is ({:g}, {:g}); expected within {:g} px of ({:g}, {:g}).", where,
                         report.centroid().x(), report.centroid().y(), within, x, y);
    });
  }
  if (expectation.has_no_ink_outside()) {
    // At this threshold the painted pixels, and so the bbox, are all those that are lit.
    options.set_threshold(0);
    require(options,
            [=, outer = touchedPixels(expectation.no_ink_outside(), geometry)](
                const ScanReport& report) -> std::string {
              if (!report.has_bbox() || liesInside(report.bbox(), outer)) return {};
              return fmt::format("Ink{} spans {}; expected none outside {}.", where,
                                 describeEdges(edgesOf(report.bbox())), describeEdges(edgesOf(outer)));
            });
  }
}

void Expectations::require(const v1::ScanOptions& options, Condition condition) {
  auto same = std::ranges::find(scans_, options.SerializeAsString(),
                                [](const Scan& scan) { return scan.options.SerializeAsString(); });
  (same == scans_.end() ? scans_.emplace_back(Scan{options}) : *same)
      .conditions.push_back(std::move(condition));
}

Expectations::Failures Expectations::judge(size_t scan, const ScanReport& report) const {
  Failures failures;
  for (const Condition& condition : scans_[scan].conditions) {
    if (std::string failure = condition(report); !failure.empty()) failures.push_back(std::move(failure));
  }
  return failures;
}

Expectations::Failures Expectations::judge(const FrameView& frame,
                                           std::optional<uint32_t> sceneBackground) const {
  Failures failures;
  for (size_t i = 0; i < scans_.size(); ++i) {
    std::ranges::move(judge(i, scan(frame, scans_[i].options, sceneBackground)),
                      std::back_inserter(failures));
  }
  return failures;
}

}  // namespace karat
