#include "kernel/scene/camera/depth_order.h"

#include <array>
#include <numeric>

#include "kernel/pixel/depth_record.h"

namespace karat {
namespace {

struct Ranked {
  uint32_t rank;
  uint32_t shape;
};

// As integers, in the same order.
uint32_t rankOf(float nearness) {
  const auto bits = std::bit_cast<uint32_t>(nearness);
  return (bits >> 31) != 0 ? ~bits : bits | 0x80000000;
}

// Stable, and in linear time: a counting sort on each eleven bits in turn.
void sortByRank(std::vector<Ranked>& ranked) {
  constexpr int kDigitBits = 11;
  constexpr uint32_t kDigits = 1 << kDigitBits;
  if (ranked.size() < kDigits) return (void)std::ranges::stable_sort(ranked, {}, &Ranked::rank);
  std::vector<Ranked> sorted(ranked.size());
  for (int shift = 0; shift < 32; shift += kDigitBits) {
    std::array<uint32_t, kDigits> places{};
    for (const Ranked& entry : ranked) ++places[entry.rank >> shift & (kDigits - 1)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const Ranked& entry : ranked) sorted[places[entry.rank >> shift & (kDigits - 1)]++] = entry;
    ranked.swap(sorted);
  }
}

class RunSorter {
 public:
  RunSorter(const DepthRun& run, const std::vector<Step>& steps, DrawList& list)
      : run_(run), steps_(steps), list_(list) {}

  void sort() && {
    if (run_.stretches.empty()) return setBounds(list_.shapes[shapeOfStep(run_.endStep)], {});
    next_ = &list_.shapes[shapeOfStep(run_.stretches.front().firstStep)];
    findPlanes();
    for (size_t i = 0; i < run_.stretches.size(); ++i) gather(i);

    for (size_t gap = 0; gap < gaps_.size(); ++gap) {
      sortByRank(gaps_[gap]);
      for (const Ranked& entry : gaps_[gap]) *next_++ = translucent_[entry.shape];
      if (gap < planes_.size()) next_ = std::ranges::copy(planes_[gap], next_).out;
    }
    Shape& end = list_.shapes[shapeOfStep(run_.endStep)];
    std::fill(next_, &end, Shape{});
    setBounds(end, bounds_);
  }

 private:
  uint32_t shapeOfStep(uint32_t step) const { return steps_[step].shapes.begin; }

  void findPlanes() {
    for (const DepthRun::Stretch& stretch : run_.stretches) {
      if (stretch.drop) drops_.push_back(*stretch.drop);
    }
    std::ranges::sort(drops_, std::greater());
    drops_.erase(std::unique(drops_.begin(), drops_.end()), drops_.end());
    planes_.resize(drops_.size());
    gaps_.resize(drops_.size() + 1);
  }

  // How many planes lie at least that far down.
  size_t planesBehind(float drop) const {
    return static_cast<size_t>(std::ranges::upper_bound(drops_, drop, std::greater()) - drops_.begin());
  }

  // Opaque triangles close up in place, and the rest is set aside.
  void gather(size_t index) {
    const DepthRun::Stretch& stretch = run_.stretches[index];
    const uint32_t end =
        shapeOfStep(index + 1 < run_.stretches.size() ? run_.stretches[index + 1].firstStep : run_.endStep);
    std::vector<Shape>* const plane = stretch.drop ? &planes_[planesBehind(*stretch.drop) - 1] : nullptr;
    for (uint32_t at = shapeOfStep(stretch.firstStep); at < end; ++at) {
      const Shape& shape = list_.shapes[at];
      if (shape.boundsHigh == 0) continue;
      bounds_ = unite(bounds_, boundsOf(shape));
      if (plane) {
        plane->push_back(shape);
      } else if ((shape.style & kOpaqueTriangle) != 0) {
        *next_++ = shape;
      } else {
        const DepthRecord& record = *list_.side->as<DepthRecord>(addressIn(shape.reach));
        gaps_[planesBehind(record.drop)].push_back(
            {rankOf(record.middleNearness), static_cast<uint32_t>(translucent_.size())});
        translucent_.push_back(shape);
      }
    }
  }

  const DepthRun& run_;
  const std::vector<Step>& steps_;
  DrawList& list_;
  Shape* next_ = nullptr;
  PixelRect bounds_;
  std::vector<float> drops_;  // of the planes, furthest first
  std::vector<std::vector<Shape>> planes_;
  std::vector<Shape> translucent_;
  std::vector<std::vector<Ranked>> gaps_;  // what lies behind each plane, and then what lies before them all
};

}  // namespace

void sortByDepth(const Plan& plan, DrawList& list) {
  for (const DepthRun& run : plan.depthRuns) RunSorter(run, plan.canvases[run.canvas].steps, list).sort();
}

}  // namespace karat
