#include "kernel/image/png_unfilter.h"

#include <cstdlib>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/image/png_unfilter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// What the decoder adds to a filtered byte, from the bytes to its left, above it and diagonally between.
int predict(PngFilter filter, int left, int up, int corner) {
  switch (filter) {
    case PngFilter::None:
      return 0;
    case PngFilter::Sub:
      return left;
    case PngFilter::Up:
      return up;
    case PngFilter::Average:
      return (left + up) / 2;
    case PngFilter::Paeth:
      break;
  }
  const int toLeft = std::abs(up - corner);
  const int toUp = std::abs(left - corner);
  const int toCorner = std::abs(left + up - 2 * corner);
  return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}

// Does pixels [from, to) one by one.
void unfilterPixels(const uint8_t* filtered, size_t channels, const uint8_t* above, size_t from, size_t to,
                    uint8_t* row) {
  const auto filter = static_cast<PngFilter>(*filtered++);
  for (size_t x = from; x < to; ++x) {
    row[4 * x + 3] = 255;
    for (size_t channel = 0, at = 4 * x; channel < channels; ++channel, ++at) {
      row[at] = filtered[channels * x + channel] +
                predict(filter, x > 0 ? row[at - 4] : 0, above[at], x > 0 ? above[at - 4] : 0);
    }
  }
}

#if HWY_TARGET != HWY_SCALAR

// Most filters chain each pixel to its neighbour, so vectors wider than four pixels gain little.
constexpr hn::Full128<uint8_t> kBytes;
constexpr hn::Full128<uint32_t> kPixels;
using Four = hn::Vec<decltype(kBytes)>;

template <size_t kChannels>
Four loadFour(const uint8_t* filtered) {
  const Four bytes = hn::LoadU(kBytes, filtered);
  if constexpr (kChannels == 4) return bytes;
  alignas(16) static constexpr uint8_t kSpread[16] = {0, 1, 2, 128, 3, 4,  5,  128,
                                                      6, 7, 8, 128, 9, 10, 11, 128};
  return hn::TableLookupBytesOr0(bytes, hn::Load(kBytes, kSpread));
}

// Channels never mix, so whatever the alpha lanes of an RGB row compute can be overwritten.
template <size_t kChannels>
Four missingAlpha() {
  return hn::BitCast(kBytes, hn::Set(kPixels, kChannels == 3 ? 0xff000000U : 0U));
}

Four lastOf(Four pixels) { return hn::BitCast(kBytes, hn::Broadcast<3>(hn::BitCast(kPixels, pixels))); }

Four runningSum(Four pixels) {
  pixels = hn::Add(pixels, hn::ShiftLeftBytes<4>(kBytes, pixels));
  return hn::Add(pixels, hn::ShiftLeftBytes<8>(kBytes, pixels));
}

Four distance(Four a, Four b) { return hn::Or(hn::SaturatedSub(a, b), hn::SaturatedSub(b, a)); }

// Inverting around an average that rounds up gives one that rounds down.
Four average(Four left, Four up) { return hn::Not(hn::AverageRound(hn::Not(left), hn::Not(up))); }

// Stays in bytes: the distance to the corner is the difference of the other two where the corner lies between
// left and up, and otherwise their sum, which may saturate because it then never wins.
Four paeth(Four left, Four up, Four corner) {
  const Four toLeft = distance(up, corner);
  const Four toUp = distance(left, corner);
  const auto between = hn::Xor(hn::Eq(hn::Min(left, corner), left), hn::Eq(hn::Min(up, corner), up));
  const Four toCorner = hn::IfThenElse(between, distance(toLeft, toUp), hn::Set(kBytes, 255));
  const Four nearest = hn::Min(hn::Min(toLeft, toUp), toCorner);
  return hn::IfThenElse(hn::Eq(nearest, toLeft), left, hn::IfThenElse(hn::Eq(nearest, toUp), up, corner));
}

// Each round makes one more of the four pixels right. `before` ends with the pixel to their left.
template <typename Step>
Four chain(Four before, Step step) {
  Four pixels = before;
  for (int round = 0; round < 4; ++round)
    pixels = step(hn::CombineShiftRightBytes<12>(kBytes, pixels, before));
  return pixels;
}

// Returns how many pixels it did.
template <size_t kChannels>
size_t unfilterFours(PngFilter filter, const uint8_t* filtered, const uint8_t* above, size_t width,
                     uint8_t* row) {
  const Four opaque = missingAlpha<kChannels>();
  const size_t whole = width / 4 * 4;
  const auto eachFour = [&](auto unfilter) HWY_ATTR {
#pragma GCC unroll 4
    for (size_t x = 0; x < whole; x += 4) {
      const Four pixels =
          unfilter(loadFour<kChannels>(filtered + kChannels * x), hn::LoadU(kBytes, above + 4 * x));
      hn::StoreU(hn::Or(pixels, opaque), kBytes, row + 4 * x);
    }
  };
  Four before = opaque;
  Four aboveBefore = opaque;
  switch (filter) {
    case PngFilter::None:
      eachFour([](Four residual, Four) HWY_ATTR { return residual; });
      break;
    case PngFilter::Sub:
      eachFour([&](Four residual, Four) HWY_ATTR {
        const Four sums = runningSum(residual);
        const Four pixels = hn::Add(sums, before);
        before = hn::Add(before, lastOf(sums));
        return pixels;
      });
      break;
    case PngFilter::Up:
      eachFour([](Four residual, Four up) HWY_ATTR { return hn::Add(residual, up); });
      break;
    case PngFilter::Average:
      eachFour([&](Four residual, Four up) HWY_ATTR {
        return before =
                   chain(before, [&](Four left) HWY_ATTR { return hn::Add(residual, average(left, up)); });
      });
      break;
    case PngFilter::Paeth:
      eachFour([&](Four residual, Four up) HWY_ATTR {
        const Four corner = hn::CombineShiftRightBytes<12>(kBytes, up, aboveBefore);
        // Most of a screenshot repeats the row above, and then Paeth predicts just that.
        const Four news = hn::Or(residual, hn::AndNot(opaque, lastOf(hn::Xor(before, aboveBefore))));
        aboveBefore = up;
        if (hn::AllTrue(kBytes, hn::Eq(news, hn::Zero(kBytes)))) return before = up;
        return before = chain(before,
                              [&](Four left) HWY_ATTR { return hn::Add(residual, paeth(left, up, corner)); });
      });
      break;
  }
  return whole;
}

void transpose(Four (&block)[4]) {
  const hn::Full128<uint64_t> pairs;
  const auto pixels = [&](size_t row) HWY_ATTR { return hn::BitCast(kPixels, block[row]); };
  const auto topLeft = hn::BitCast(pairs, hn::InterleaveLower(kPixels, pixels(0), pixels(1)));
  const auto topRight = hn::BitCast(pairs, hn::InterleaveUpper(kPixels, pixels(0), pixels(1)));
  const auto bottomLeft = hn::BitCast(pairs, hn::InterleaveLower(kPixels, pixels(2), pixels(3)));
  const auto bottomRight = hn::BitCast(pairs, hn::InterleaveUpper(kPixels, pixels(2), pixels(3)));
  block[0] = hn::BitCast(kBytes, hn::InterleaveLower(pairs, topLeft, bottomLeft));
  block[1] = hn::BitCast(kBytes, hn::InterleaveUpper(pairs, topLeft, bottomLeft));
  block[2] = hn::BitCast(kBytes, hn::InterleaveLower(pairs, topRight, bottomRight));
  block[3] = hn::BitCast(kBytes, hn::InterleaveUpper(pairs, topRight, bottomRight));
}

// Four rows in the time of one. Each runs a pixel behind the row above it, so a vector holds a diagonal,
// whose pixels do not wait for each other. The rows are at least four pixels wide.
template <size_t kChannels>
void unfilterDiagonally(const uint8_t* filtered, const uint8_t* above, size_t width, uint8_t* rows) {
  const size_t whole = width / 4 * 4;
  const auto source = [&](size_t y) { return filtered + y * (1 + kChannels * width); };
  const auto row = [&](size_t y) { return rows + y * 4 * width; };
  const auto rowAbove = [&](size_t y) { return y == 0 ? above : row(y - 1); };

  alignas(16) uint8_t filters[16];
  alignas(16) uint8_t lefts[16];
  alignas(16) uint8_t corners[16];
  for (size_t y = 0; y < 4; ++y) {
    unfilterPixels(source(y), kChannels, rowAbove(y), 0, 4 - y, row(y));
    std::memset(filters + 4 * y, *source(y), 4);
    std::memcpy(lefts + 4 * y, row(y) + 4 * (3 - y), 4);
    std::memcpy(corners + 4 * y, rowAbove(y) + 4 * (3 - y), 4);
  }
  const auto has = [&](PngFilter filter) HWY_ATTR {
    return hn::VecFromMask(kBytes,
                           hn::Eq(hn::Load(kBytes, filters), hn::Set(kBytes, static_cast<uint8_t>(filter))));
  };
  // Paeth predicts as None, Sub and Up do, if it is given zeros for the neighbours that they lack.
  const Four usesCorner = has(PngFilter::Paeth);
  const Four usesLeft = hn::Or(usesCorner, has(PngFilter::Sub));
  const Four usesUp = hn::Or(usesCorner, has(PngFilter::Up));
  const Four usesAverage = has(PngFilter::Average);

  Four left = hn::Load(kBytes, lefts);
  Four corner = hn::Load(kBytes, corners);
  for (size_t x = 4; x < whole; x += 4) {
    Four block[4];
    for (size_t y = 0; y < 4; ++y) block[y] = loadFour<kChannels>(source(y) + 1 + kChannels * (x - y));
    transpose(block);
#pragma GCC unroll 4
    for (size_t step = 0; step < 4; ++step) {
      const Four up =
          hn::CombineShiftRightBytes<12>(kBytes, left, hn::LoadU(kBytes, above + 4 * (x + step - 3)));
      const Four rest = hn::Add(block[step], hn::And(average(left, up), usesAverage));
      left = hn::Add(rest, paeth(hn::And(left, usesLeft), hn::And(up, usesUp), hn::And(corner, usesCorner)));
      block[step] = hn::Or(left, missingAlpha<kChannels>());
      corner = up;
    }
    transpose(block);
    for (size_t y = 0; y < 4; ++y) hn::StoreU(block[y], kBytes, row(y) + 4 * (x - y));
  }
  for (size_t y = 0; y < 4; ++y) unfilterPixels(source(y), kChannels, rowAbove(y), whole - y, width, row(y));
}

// About what share of the row has pixels that wait for their neighbours, when it is done by itself.
float chainedShare(const uint8_t* filtered, size_t bytes) {
  constexpr size_t kSamples = 16;
  const auto filter = static_cast<PngFilter>(*filtered++);
  if (filter != PngFilter::Paeth) return filter == PngFilter::Average ? 0.5F : 0;
  size_t busy = 0;
  for (size_t sample = 0; sample < kSamples; ++sample) {
    const Four residuals = hn::LoadU(kBytes, filtered + sample * bytes / kSamples);
    busy += hn::AllTrue(kBytes, hn::Eq(residuals, hn::Zero(kBytes))) ? 0 : 1;
  }
  return static_cast<float>(busy) / kSamples;
}

// Returns how many of the `count` rows it did, which is at least one.
template <size_t kChannels>
size_t unfilterSome(const uint8_t* filtered, size_t count, const uint8_t* above, size_t width,
                    uint8_t* rows) {
  constexpr size_t kNarrowest = 16;
  constexpr float kRowsWorthIt = 1.25F;
  const size_t bytes = kChannels * width;
  float chained = count >= 4 && width >= kNarrowest ? chainedShare(filtered, bytes - 16) : 0;
  for (size_t y = 1; chained > 0 && y < 4; ++y)
    chained += chainedShare(filtered + y * (1 + bytes), bytes - 16);
  if (chained >= kRowsWorthIt) {
    unfilterDiagonally<kChannels>(filtered, above, width, rows);
    return 4;
  }
  const size_t done =
      unfilterFours<kChannels>(static_cast<PngFilter>(*filtered), filtered + 1, above, width, rows);
  unfilterPixels(filtered, kChannels, above, done, width, rows);
  return 1;
}

#else

template <size_t kChannels>
size_t unfilterSome(const uint8_t* filtered, size_t, const uint8_t* above, size_t width, uint8_t* rows) {
  unfilterPixels(filtered, kChannels, above, 0, width, rows);
  return 1;
}

#endif

void unfilterRows(const uint8_t* filtered, size_t count, size_t channels, const uint8_t* above, size_t width,
                  uint8_t* rows) {
  const auto unfilter = channels == 3 ? unfilterSome<3> : unfilterSome<4>;
  for (size_t y = 0; y < count; above = rows + (y - 1) * 4 * width)
    y += unfilter(filtered + y * (1 + channels * width), count - y, above, width, rows + y * 4 * width);
}

}  // namespace
}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(unfilterRows);

void unfilterRows(const uint8_t* filtered, size_t count, size_t channels, const uint8_t* above, size_t width,
                  uint8_t* rows) {
  HWY_DYNAMIC_DISPATCH(unfilterRows)(filtered, count, channels, above, width, rows);
}

}  // namespace karat
#endif
