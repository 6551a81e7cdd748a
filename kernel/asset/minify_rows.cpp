#include "kernel/asset/minify_rows.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/asset/minify_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Each 32-bit lane is the sum of the products of its two 16-bit halves.
template <typename Ints, typename Shorts>
HWY_INLINE hn::Vec<Ints> pairProducts(Ints ints, Shorts samples, Shorts weights) {
  auto odd = hn::Zero(ints);
  const auto even = hn::ReorderWidenMulAccumulate(ints, samples, weights, hn::Zero(ints), odd);
  return hn::RearrangeToOddPlusEven(even, odd);
}

template <typename Ints>
HWY_INLINE auto weightPair(Ints ints, const int16_t* weights) {
  int32_t pair = 0;
  std::memcpy(&pair, weights, sizeof pair);
  return hn::BitCast(hn::Repartition<int16_t, Ints>(), hn::Set(ints, pair));
}

template <typename Ints>
HWY_INLINE Ints withoutWeightBits(Ints sum) {
  return hn::ShiftRight<kWeightBits>(sum + hn::Set(hn::DFromV<Ints>(), 1 << (kWeightBits - 1)));
}

using SumTag = hn::CappedTag<int32_t, kSumPixels / 2>;
using SampleTag = hn::Repartition<int16_t, SumTag>;
using Planes = std::array<hn::Vec<SampleTag>, 4>;

// Red, green, blue and alpha, each lane holding a pixel of the upper row beside the one below it.
HWY_INLINE Planes premultipliedPairs(const uint8_t* upperRow, const uint8_t* lowerRow) {
  const hn::Repartition<uint8_t, SumTag> bytes;
  const hn::Repartition<uint16_t, SumTag> halves;
  const hn::RebindToUnsigned<SumTag> words;
  const auto upper = hn::BitCast(words, hn::LoadU(bytes, upperRow));
  const auto lower = hn::BitCast(words, hn::LoadU(bytes, lowerRow));
  const auto redGreen =
      hn::OddEven(hn::BitCast(halves, hn::ShiftLeft<16>(lower)), hn::BitCast(halves, upper));
  const auto blueAlpha =
      hn::OddEven(hn::BitCast(halves, lower), hn::BitCast(halves, hn::ShiftRight<16>(upper)));
  const auto full = hn::Set(halves, 255);
  const auto alpha = hn::ShiftRight<8>(blueAlpha);
  const auto scaled = [&](hn::Vec<decltype(halves)> channel) HWY_ATTR {
    return hn::BitCast(SampleTag(), hn::ShiftRight<2>(channel * alpha + hn::Set(halves, 2)));
  };
  return {scaled(redGreen & full), scaled(hn::ShiftRight<8>(redGreen)), scaled(blueAlpha & full),
          scaled(full)};
}

// Sums lie a vector of pixels at a time: their reds, then their greens, blues and alphas.
HWY_INLINE void addVector(const std::array<const uint8_t*, kRowsPerStep>& rows, size_t offset, size_t x,
                          std::span<const RowSum> targets) {
  const SumTag ints;
  const Planes top = premultipliedPairs(rows[0] + offset, rows[1] + offset);
  const Planes bottom = premultipliedPairs(rows[2] + offset, rows[3] + offset);
  for (const RowSum& target : targets) {
    const auto topWeights = weightPair(ints, &target.weights[0]);
    const auto bottomWeights = weightPair(ints, &target.weights[2]);
    int32_t* sums = target.sums + 4 * x;
    for (size_t channel = 0; channel < 4; ++channel, sums += hn::Lanes(ints)) {
      const auto added =
          pairProducts(ints, top[channel], topWeights) + pairProducts(ints, bottom[channel], bottomWeights);
      hn::StoreU(hn::LoadU(ints, sums) + added, ints, sums);
    }
  }
}

void addWeightedRows(const std::array<const uint8_t*, kRowsPerStep>& givenRows, size_t width,
                     std::span<const RowSum> targets) {
  std::array<const uint8_t*, kRowsPerStep> rows = givenRows;
  const size_t lanes = hn::Lanes(SumTag());
  size_t x = 0;
  for (; x + lanes <= width; x += lanes) addVector(rows, 4 * x, x, targets);
  if (x == width) return;

  std::array<std::array<uint8_t, 4 * kSumPixels>, kRowsPerStep> ends{};
  for (size_t i = 0; i < kRowsPerStep; ++i) {
    std::memcpy(ends[i].data(), rows[i] + 4 * x, 4 * (width - x));
    rows[i] = ends[i].data();
  }
  addVector(rows, 0, x, targets);
}

// Leaves each pair of pixels as two reds, two greens, two blues and two alphas.
HWY_INLINE void takeSamples(int32_t* sums, size_t width, int16_t* samples) {
  const SumTag ints;
  const hn::RebindToUnsigned<SumTag> words;
  const size_t lanes = hn::Lanes(ints);
  for (size_t x = 0; x < width; x += 2 * lanes) {
    const auto pairs = [&](size_t channel) HWY_ATTR {
      int32_t* left = sums + 4 * x + channel * lanes;
      int32_t* right = left + 4 * lanes;
      const auto both =
          hn::ConcatEven(SampleTag(), hn::BitCast(SampleTag(), withoutWeightBits(hn::LoadU(ints, right))),
                         hn::BitCast(SampleTag(), withoutWeightBits(hn::LoadU(ints, left))));
      hn::StoreU(hn::Zero(ints), ints, left);
      hn::StoreU(hn::Zero(ints), ints, right);
      return hn::BitCast(words, both);
    };
    hn::StoreInterleaved4(pairs(0), pairs(1), pairs(2), pairs(3), words,
                          reinterpret_cast<uint32_t*>(samples + 4 * x));
  }
}

void finishRow(int32_t* sums, size_t width, const ColumnWeights& columns, int16_t* scratch, uint8_t* result) {
  takeSamples(sums, width, scratch);

  const hn::Full128<int32_t> ints;
  const hn::Full128<int16_t> shorts;
  const hn::Full128<float> floats;
  const hn::Rebind<uint8_t, decltype(ints)> bytes;
  const size_t count = columns.count;
  const int16_t* weights = columns.weights;
  alignas(16) static constexpr std::array<float, 4> kFullAlpha{0, 0, 0, 255.0F * 255 / 4};
  for (const uint32_t first : columns.first) {
    const int16_t* samples = scratch + size_t{4} * first;
    auto sum = hn::Zero(ints);
    for (size_t tap = 0; tap < count; tap += 4) {
      sum +=
          pairProducts(ints, hn::LoadU(shorts, samples + 4 * tap), weightPair(ints, weights + tap)) +
          pairProducts(ints, hn::LoadU(shorts, samples + 4 * tap + 8), weightPair(ints, weights + tap + 2));
    }
    // Colours are divided by the alpha before it is clamped, so that overshoot at an edge leaves them as they
    // are. Division rounds the same on every processor.
    const auto pixel = hn::ConvertTo(floats, sum) * hn::Set(floats, 1.0F / (1 << kWeightBits));
    const auto alpha = hn::Max(hn::Broadcast<3>(pixel), hn::Set(floats, 1));
    const auto divisor = hn::IfThenElse(hn::FirstN(floats, 3), alpha, hn::Load(floats, kFullAlpha.data()));
    const auto levels = hn::NearestInt(pixel * hn::Set(floats, 255) / divisor);
    const auto visible = hn::Broadcast<3>(levels) > hn::Zero(ints);
    hn::StoreU(hn::DemoteTo(bytes, hn::IfThenElseZero(visible, levels)), bytes, result);
    weights += count;
    result += 4;
  }
}

}  // namespace
}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(addWeightedRows);
HWY_EXPORT(finishRow);

void addWeightedRows(const std::array<const uint8_t*, kRowsPerStep>& rows, size_t width,
                     std::span<const RowSum> targets) {
  HWY_DYNAMIC_DISPATCH(addWeightedRows)(rows, width, targets);
}

void finishRow(int32_t* sums, size_t width, const ColumnWeights& columns, int16_t* scratch, uint8_t* result) {
  HWY_DYNAMIC_DISPATCH(finishRow)(sums, width, columns, scratch, result);
}

}  // namespace karat
#endif
