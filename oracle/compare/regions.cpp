#include "oracle/compare/regions.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace karat {
namespace {

constexpr uint32_t kCellSide = 8;
constexpr size_t kMostRegions = 100;

}  // namespace

void RegionFinder::Cluster::absorb(const Cluster& other) {
  *this = {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
           std::max(bottom, other.bottom), pixels + other.pixels};
}

RegionFinder::RegionFinder(uint32_t width) : cells_(width / kCellSide + 1) {}

void RegionFinder::add(const Run& run) {
  if (const uint32_t row = run.y / kCellSide; row != cellRow_) {
    endCellRow();
    if (row > cellRow_ + 1) endCellRow();  // an empty row parts what lies above it from what follows
    cellRow_ = row;
  }
  for (uint32_t begin = run.begin, cell = begin / kCellSide; begin < run.end; begin = ++cell * kCellSide) {
    const uint32_t end = std::min(run.end, (cell + 1) * kCellSide);
    if (cells_[cell].pixels == 0) touchedCells_.push_back(cell);
    cells_[cell].absorb({begin, run.y, end, run.y + 1, end - begin});
  }
}

void RegionFinder::endCellRow() {
  std::vector<Cluster> clusters = std::exchange(open_, {});
  std::vector<CellSpan> spans;
  std::ranges::sort(touchedCells_);
  for (const uint32_t cell : touchedCells_) {
    if (spans.empty() || spans.back().end != cell) {
      spans.push_back({cell, cell, static_cast<uint32_t>(clusters.size())});
      clusters.emplace_back();
    }
    ++spans.back().end;
    clusters.back().absorb(std::exchange(cells_[cell], {}));
  }
  touchedCells_.clear();

  // Union-find over the clusters from above and this row's spans. A cluster that is absorbed is left empty.
  std::vector<uint32_t> parents(clusters.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto rootOf = [&](uint32_t cluster) {
    while (parents[cluster] != cluster) cluster = parents[cluster] = parents[parents[cluster]];
    return cluster;
  };
  auto firstAbove = spansAbove_.begin();
  for (const CellSpan& span : spans) {
    while (firstAbove != spansAbove_.end() && firstAbove->end < span.begin) ++firstAbove;
    for (auto above = firstAbove; above != spansAbove_.end() && above->begin <= span.end; ++above) {
      const uint32_t kept = rootOf(above->cluster);
      const uint32_t absorbed = rootOf(span.cluster);
      if (kept == absorbed) continue;
      parents[absorbed] = kept;
      clusters[kept].absorb(std::exchange(clusters[absorbed], {}));
    }
  }

  std::vector<uint32_t> placeInOpen(clusters.size());
  for (CellSpan& span : spans) {
    const uint32_t root = rootOf(span.cluster);
    if (clusters[root].pixels > 0) {
      placeInOpen[root] = open_.size();
      open_.push_back(std::exchange(clusters[root], {}));
    }
    span.cluster = placeInOpen[root];
  }
  spansAbove_ = std::move(spans);
  for (const Cluster& cluster : clusters) {
    if (cluster.pixels == 0) continue;
    closed_.push_back(cluster);
    ++closedCount_;
  }
  if (closed_.size() > 8 * kMostRegions) keepLargest();
}

void RegionFinder::keepLargest() {
  std::ranges::sort(closed_, [](const Cluster& a, const Cluster& b) {
    return std::tie(b.pixels, a.top, a.left) < std::tie(a.pixels, b.top, b.left);
  });
  closed_.resize(std::min(closed_.size(), kMostRegions));
}

void RegionFinder::finish(v1::CompareReport& report) {
  endCellRow();
  endCellRow();  // an empty row closes every cluster
  keepLargest();
  report.set_region_count(closedCount_);
  for (const Cluster& cluster : closed_) {
    v1::CompareReport::Region& region = *report.add_regions();
    region.set_x(cluster.left);
    region.set_y(cluster.top);
    region.set_width(cluster.right - cluster.left);
    region.set_height(cluster.bottom - cluster.top);
    region.set_pixels(cluster.pixels);
  }
}

// A window's count rises only when a run enters it, and sliding it up to end in that run's row loses nothing.
// So it is enough to try, as each run arrives, the windows that end in the run's row and overlap it.
void DensestWindow::add(const Run& run) {
  for (; !recent_.empty() && recent_.front().y + side_ <= run.y; recent_.pop_front()) {
    for (uint32_t x = recent_.front().begin; x < recent_.front().end; ++x) --columns_[x];
  }
  recent_.push_back(run);
  for (uint32_t x = run.begin; x < run.end; ++x) ++columns_[x];

  const auto startOfWindowEndingAt = [&](uint32_t last) { return last - std::min(last, side_ - 1); };
  const uint32_t first = startOfWindowEndingAt(run.begin);
  const uint32_t end = std::min<size_t>(run.end + side_ - 1, columns_.size());
  uint32_t pixels = 0;
  for (uint32_t x = first; x < end; ++x) {
    pixels += columns_[x];
    if (x >= first + side_) pixels -= columns_[x - side_];
    if (pixels > found_.pixels) found_ = {startOfWindowEndingAt(x), startOfWindowEndingAt(run.y), pixels};
  }
}

}  // namespace karat
