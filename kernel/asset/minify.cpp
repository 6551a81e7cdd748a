// The image's rows are read once, from the top, and each is added to the few rows of the result that it
// reaches. A row that is complete is then filtered along its length, so no picture of an in-between size is
// ever stored.
#include "kernel/asset/minify.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "kernel/asset/minify_rows.h"
#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/draw/geometry.h"

namespace karat {
namespace {

constexpr int kLobes = 3;

double lanczos(double distance) {
  const double angle = kPi * std::abs(distance);
  if (angle >= kPi * kLobes) return 0;
  if (angle < 1e-6) return 1;
  // With three lobes, the triple-angle formula gives the sinc from the window's sine.
  const double sine = portable::sin(angle / kLobes);
  return kLobes * sine * sine * (3 - 4 * sine * sine) / (angle * angle);
}

// The filter along one axis. Where it reaches past the image's edge, the rest of it makes up the weight.
class AxisWeights {
 public:
  AxisWeights(uint32_t from, uint32_t to) : first_(to) {
    const double step = static_cast<double>(from) / to;
    const double reach = from == to ? 0.5 : kLobes * step;
    // One more, because the first is rounded down to an even pixel.
    count_ = (std::min<size_t>(static_cast<size_t>(std::ceil(2 * reach)) + 1, from) + 3) / 4 * 4;
    weights_.resize(count_ * to);
    std::vector<double> totals(count_);
    for (uint32_t i = 0; i < to; ++i) {
      const double centre = (i + 0.5) * step - 0.5;
      first_[i] = static_cast<uint32_t>(std::max(std::floor(centre - reach) + 1, 0.0)) & ~1U;
      for (size_t tap = 0; tap < count_; ++tap) {
        const size_t pixel = first_[i] + tap;
        totals[tap] = pixel < from ? lanczos((static_cast<double>(pixel) - centre) / step) : 0;
      }
      // Rounding the running total, rather than each weight, keeps the sum exact however small they are.
      std::partial_sum(totals.begin(), totals.end(), totals.begin());
      const double scale = (1 << kWeightBits) / totals.back();
      int before = 0;
      for (size_t tap = 0; tap < count_; ++tap) {
        const auto total = static_cast<int>(std::floor(totals[tap] * scale + 0.5));
        weights_[i * count_ + tap] = static_cast<int16_t>(total - std::exchange(before, total));
      }
    }
  }

  size_t begin(size_t result) const { return first_[result]; }
  size_t end(size_t result) const { return first_[result] + count_; }
  int16_t weight(size_t result, size_t pixel) const {
    const size_t tap = pixel - first_[result];
    return tap < count_ ? weights_[result * count_ + tap] : int16_t{0};
  }
  ColumnWeights asColumns() const { return {first_, weights_.data(), count_}; }

 private:
  std::vector<uint32_t> first_;
  size_t count_;
  std::vector<int16_t> weights_;
};

void minifyBand(const FrameView& image, const AxisWeights& rows, const ColumnWeights& columns, size_t top,
                size_t bottom, Frame& result) {
  // More rows than are ever under way at once: the filter's span, its padding, and one step.
  const size_t ringRows = std::min<size_t>(2 * kLobes + 3 * kRowsPerStep, bottom - top);
  const size_t padded = (image.width + kSumPixels - 1) / kSumPixels * kSumPixels;
  // The ring's rows are kept off each other's cache sets.
  const size_t ringStride = 4 * padded + 80;
  Buffer<int32_t> ring(ringRows * ringStride);
  Buffer<int16_t> scratch(4 * (padded + columns.count));
  std::ranges::fill(ring, 0);
  std::ranges::fill(scratch, 0);
  const auto sumsOf = [&](size_t row) { return &ring[row % ringRows * ringStride]; };

  std::vector<RowSum> targets;
  for (size_t y = rows.begin(top), unfinished = top; unfinished < bottom; y += kRowsPerStep) {
    targets.clear();
    for (size_t row = unfinished; row < bottom && rows.begin(row) < y + kRowsPerStep; ++row) {
      RowSum target{sumsOf(row)};
      for (size_t i = 0; i < kRowsPerStep; ++i) target.weights[i] = rows.weight(row, y + i);
      if (target.weights != decltype(target.weights){}) targets.push_back(target);
    }
    if (!targets.empty()) {
      std::array<const uint8_t*, kRowsPerStep> source{};
      for (size_t i = 0; i < kRowsPerStep; ++i)
        source[i] = image.row(std::min<size_t>(y + i, image.height - 1));
      addWeightedRows(source, image.width, targets);
    }
    for (; unfinished < bottom && rows.end(unfinished) <= y + kRowsPerStep; ++unfinished) {
      finishRow(sumsOf(unfinished), image.width, columns, scratch.data(), result.row(unfinished));
    }
  }
}

}  // namespace

Frame minify(const FrameView& image, uint32_t width, uint32_t height) {
  const AxisWeights columns(image.width, width);
  const AxisWeights rows(image.height, height);
  Frame result = Frame::allocate(width, height);

  // Neighbouring bands read some rows twice, so there are only enough of them to keep the threads busy.
  constexpr size_t kLeastPixelsPerBand = size_t{1} << 20;
  const size_t bands = std::clamp<size_t>(size_t{image.width} * image.height / kLeastPixelsPerBand, 1,
                                          std::min<size_t>(threadCount(), height));
  parallelFor(bands, 1, [&](size_t begin, size_t end) {
    minifyBand(image, rows, columns.asColumns(), begin * height / bands, end * height / bands, result);
  });
  return result;
}

}  // namespace karat
