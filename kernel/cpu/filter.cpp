// A filter treats all channels alike, so a row is just a run of floats. Both directions come down to adding
// up such runs: rows of the input, or shifted copies of one row.
#include "kernel/cpu/filter.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/cpu/filter.cpp"
#include <hwy/foreach_target.h>

#include "kernel/cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

// out[i] is the sum over k of weights[k] * runs[k][i].
void sumRuns(std::span<const float* const> runs, const float* weights, size_t length, float* out) {
  // Enough sums side by side to hide the latency of adding.
  constexpr size_t kSums = 6;
  size_t i = 0;
  for (; i + kSums * kLanes <= length; i += kSums * kLanes) {
    F sums[kSums];
    for (F& sum : sums) sum = 0.0f;
    for (size_t k = 0; k < runs.size(); ++k) {
      for (size_t s = 0; s < kSums; ++s)
        sums[s] = withTap(sums[s], hn::LoadU(kFloats, runs[k] + i + s * kLanes), weights[k]);
    }
    for (size_t s = 0; s < kSums; ++s) hn::StoreU(sums[s].raw, kFloats, out + i + s * kLanes);
  }
  // The last vector steps back to overlap the one before. A run shorter than that is read a float at a time.
  const bool whole = length >= kLanes;
  for (; i < length; i += whole ? kLanes : 1) {
    if (whole) i = std::min(i, length - kLanes);
    F sum = 0.0f;
    for (size_t k = 0; k < runs.size(); ++k)
      sum = withTap(sum, whole ? F(hn::LoadU(kFloats, runs[k] + i)) : F(runs[k][i]), weights[k]);
    if (whole) {
      hn::StoreU(sum.raw, kFloats, out + i);
    } else {
      out[i] = hn::GetLane(sum.raw);
    }
  }
}

// Where an index lands if the input is mirrored at both ends, over and over.
int mirrored(int index, int length) {
  const int phase = (index % (2 * length) + 2 * length) % (2 * length);
  return std::min(phase, 2 * length - 1 - phase);
}

void filterDown(const FilterJob& job, size_t begin, size_t end) {
  // Columns are taken in strips, so that the rows under the taps stay in cache from one output row to the
  // next.
  const size_t rowFloats = size_t{4} * job.output.width;
  const size_t strip = std::max<size_t>(512 / job.filter.taps, 1) * 96;
  const int height = static_cast<int>(job.input.height);
  std::vector<const float*> runs;
  for (size_t left = 0; left < rowFloats; left += strip) {
    for (size_t y = begin; y < end; ++y) {
      const int first = job.filter.first + static_cast<int>(y * job.filter.step);
      const int last = first + static_cast<int>(job.filter.taps);
      const int start = job.filter.mirrors ? first : std::max(first, 0);
      const int stop = job.filter.mirrors ? last : std::min(last, height);
      runs.clear();
      for (int row = start; row < stop; ++row)
        runs.push_back(job.inputPixels +
                       (row >= 0 && row < height ? row : mirrored(row, height)) * rowFloats + left);
      sumRuns(runs, job.weights + (runs.empty() ? 0 : start - first), std::min(strip, rowFloats - left),
              job.outputPixels + y * rowFloats + left);
    }
  }
}

void filterAcross(const FilterJob& job, size_t begin, size_t end) {
  // The row is dealt out into `step` piles, in each of which neighbouring outputs find their taps side by
  // side.
  const Filter& filter = job.filter;
  const size_t pile = job.output.width + filter.taps / filter.step + 1;
  std::vector<float> piles(4 * pile * filter.step);
  const auto placeOf = [&](size_t index) {
    return &piles[4 * (index % filter.step * pile + index / filter.step)];
  };
  std::vector<const float*> runs(filter.taps);
  for (size_t k = 0; k < filter.taps; ++k) runs[k] = placeOf(k);

  const int firstColumn = std::max(filter.first, 0);
  const int stop =
      std::min(filter.first + static_cast<int>(pile * filter.step), static_cast<int>(job.input.width));
  const int step = static_cast<int>(filter.step);
  const int width = static_cast<int>(job.input.width);
  std::vector<std::pair<float*, int>> reflections;
  for (int index = 0; filter.mirrors && index < static_cast<int>(pile) * step; ++index) {
    const int x = filter.first + index;
    if (x < 0 || x >= width) reflections.emplace_back(placeOf(index), mirrored(x, width));
  }
  for (size_t y = begin; y < end; ++y) {
    const float* row = job.inputPixels + 4 * y * job.input.width;
    for (int start = firstColumn; start < std::min(firstColumn + step, stop); ++start) {
      float* to = placeOf(start - filter.first);
      for (int x = start; x < stop; x += step, to += 4) std::memcpy(to, row + 4 * x, 16);
    }
    for (const auto& [to, x] : reflections) std::memcpy(to, row + 4 * x, 16);
    sumRuns(runs, job.weights, size_t{4} * job.output.width, job.outputPixels + 4 * y * job.output.width);
  }
}

void filterRowsForTarget(const FilterJob& job, size_t begin, size_t end) {
  return job.filter.vertical ? filterDown(job, begin, end) : filterAcross(job, begin, end);
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(filterRowsForTarget);

void filterRows(const FilterJob& job, size_t begin, size_t end) {
  HWY_DYNAMIC_DISPATCH(filterRowsForTarget)(job, begin, end);
}

}  // namespace karat
#endif
