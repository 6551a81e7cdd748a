#include "oracle/compare/judge.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "oracle/compare/diff_picture.h"
#include "oracle/compare/row_kernels.h"
#include "oracle/compare/score.h"
#include "oracle/compare/yiq.h"

namespace karat {
namespace {

constexpr double kDefaultYiqThreshold = 0.1;

// The first mark from `x` on that is not `mark`. Rows are mostly long stretches of one mark.
size_t skipMarks(std::span<const Mark> marks, size_t x, Mark mark) {
  const uint64_t eight = 0x0101010101010101U * static_cast<uint8_t>(mark);
  while (x + 8 <= marks.size() && std::memcmp(&marks[x], &eight, 8) == 0) x += 8;
  while (x < marks.size() && marks[x] == mark) ++x;
  return x;
}

// Calls visit(mark, begin, end) for each stretch of equal marks.
template <typename Visit>
void forEachStretch(std::span<const Mark> marks, Visit visit) {
  for (size_t begin = 0, end = 0; begin < marks.size(); begin = end) {
    end = skipMarks(marks, begin, marks[begin]);
    visit(marks[begin], static_cast<uint32_t>(begin), static_cast<uint32_t>(end));
  }
}

void excusePixels(const PicturePair& pair, uint32_t y, std::span<Mark> marks, Tally& tally) {
  const v1::CompareOptions& options = pair.options;
  const bool yiq = options.metric() == v1::CompareOptions::YIQ;
  if (!yiq && !options.ignore_aa()) return;
  const double threshold = options.has_threshold() ? options.threshold() : kDefaultYiqThreshold;
  forEachStretch(marks, [&](Mark mark, uint32_t begin, uint32_t end) {
    if (mark != Mark::Differs) return;
    for (uint32_t x = begin; x < end; ++x) {
      if (yiq && !exceedsYiqThreshold(pair, x, y, threshold)) {
        marks[x] = Mark::Tolerated;
      } else if (options.ignore_aa() && isAntiAliased(pair, x, y)) {
        marks[x] = Mark::Tolerated;
        ++tally.antiAliased;
      }
    }
  });
}

// Returns the row's marks, or none if all are Same.
std::span<const Mark> markRow(const PicturePair& pair, uint32_t y, std::span<Mark> storage, Tally& tally) {
  const auto widthOf = [&](const RowRing& picture) {
    return y < picture.info().height ? picture.info().width : 0;
  };
  const uint32_t shared = std::min(widthOf(pair.expected), widthOf(pair.actual));
  const std::span marks = storage.first(std::max(widthOf(pair.expected), widthOf(pair.actual)));
  std::ranges::fill(marks.subspan(shared), Mark::Unmatched);
  tally.unmatched += marks.size() - shared;
  if (shared == 0) return marks;

  const uint32_t ignored = pair.markIgnored(y, 0, marks.first(shared));
  tally.ignored += ignored;
  tally.compared += shared - ignored;
  const double toleratedDelta = pair.options.max_levels() * pair.depth.fullScale() / 255;
  const bool changed = measureRow(pair.depth, toleratedDelta, pair.expected.exact(y), pair.actual.exact(y),
                                  marks.first(shared), tally);
  if (changed) excusePixels(pair, y, marks, tally);
  return changed || ignored > 0 || shared < marks.size() ? marks : std::span<Mark>();
}

}  // namespace

uint32_t reachOf(const v1::CompareOptions& options) {
  if (const ScoreMetric* metric = scoreMetricOf(options)) return metric->margin;
  return options.ignore_aa() ? kAntiAliasingReach : 0;
}

RowFindings judgeRows(const PicturePair& pair, uint32_t top, uint32_t bottom, bool withDiff) {
  RowFindings findings;
  std::optional<DiffBand> diff;
  if (withDiff) diff.emplace(pair, bottom - top);
  Buffer<Mark> storage(pair.outerWidth);
  for (uint32_t y = top; y < bottom; ++y) {
    const std::span<const Mark> marks = markRow(pair, y, storage, findings.tally);
    forEachStretch(marks, [&](Mark mark, uint32_t begin, uint32_t end) {
      if (mark < Mark::Differs) return;
      findings.runs.push_back({y, begin, end});
      findings.tally.differing += end - begin;
    });
    if (diff) diff->addRow(y, marks);
  }
  if (diff) findings.diff = diff->compress();
  if (const ScoreMetric* metric = scoreMetricOf(pair.options); metric && pair.sameSize()) {
    findings.tally.errorSum = sumErrors(*metric, pair, top, bottom);
  }
  return findings;
}

}  // namespace karat
