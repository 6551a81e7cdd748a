#include "kernel/image/png_filters.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/image/png_filters.cpp"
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

Four lastOf(Four pixels) { return hn::BitCast(kBytes, hn::Broadcast<3>(hn::BitCast(kPixels, pixels))); }

Four runningSum(Four pixels) {
  pixels = hn::Add(pixels, hn::ShiftLeftBytes<4>(kBytes, pixels));
  return hn::Add(pixels, hn::ShiftLeftBytes<8>(kBytes, pixels));
}

Four distance(Four a, Four b) { return hn::Or(hn::SaturatedSub(a, b), hn::SaturatedSub(b, a)); }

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
  // Channels never mix, so whatever the alpha lanes of an RGB row compute can be overwritten.
  const Four opaque = hn::BitCast(kBytes, hn::Set(kPixels, kChannels == 3 ? 0xff000000U : 0U));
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
        return before = chain(before, [&](Four left) HWY_ATTR {
                 // Inverting around an average that rounds up gives one that rounds down.
                 return hn::Add(residual, hn::Not(hn::AverageRound(hn::Not(left), hn::Not(up))));
               });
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

size_t filterFours(bool sub, const uint8_t* row, size_t width, size_t channels, uint8_t* filtered) {
  alignas(16) static constexpr uint8_t kKept[2][16] = {
      {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
  const Four kept = hn::Load(kBytes, kKept[channels - 3]);
  const Four subtracted = hn::Set(kBytes, sub ? 255 : 0);
  const size_t whole = width / 4 * 4;
  Four before = hn::Zero(kBytes);
#pragma GCC unroll 4
  for (size_t x = 0; x < whole; x += 4) {
    const Four pixels = hn::LoadU(kBytes, row + 4 * x);
    const Four left = hn::And(hn::CombineShiftRightBytes<12>(kBytes, pixels, before), subtracted);
    hn::StoreU(hn::TableLookupBytes(hn::Sub(pixels, left), kept), kBytes, filtered + channels * x);
    before = pixels;
  }
  return whole;
}

#else

template <size_t kChannels>
size_t unfilterFours(PngFilter, const uint8_t*, const uint8_t*, size_t, uint8_t*) {
  return 0;
}
size_t filterFours(bool, const uint8_t*, size_t, size_t, uint8_t*) { return 0; }

#endif

void unfilterRow(PngFilter filter, const uint8_t* filtered, size_t channels, const uint8_t* above,
                 size_t width, uint8_t* row) {
  size_t x = (channels == 3 ? unfilterFours<3> : unfilterFours<4>)(filter, filtered, above, width, row);
  for (; x < width; ++x) {
    row[4 * x + 3] = 255;
    for (size_t channel = 0, at = 4 * x; channel < channels; ++channel, ++at) {
      row[at] = filtered[channels * x + channel] +
                predict(filter, x > 0 ? row[at - 4] : 0, above[at], x > 0 ? above[at - 4] : 0);
    }
  }
}

void filterRow(PngFilter filter, const uint8_t* row, size_t width, size_t channels, uint8_t* filtered) {
  for (size_t x = filterFours(filter == PngFilter::Sub, row, width, channels, filtered); x < width; ++x) {
    for (size_t channel = 0, at = 4 * x; channel < channels; ++channel, ++at) {
      filtered[channels * x + channel] = row[at] - predict(filter, x > 0 ? row[at - 4] : 0, 0, 0);
    }
  }
}

bool isOpaqueRow(const uint8_t* row, size_t width) {
  uint32_t common = ~0U;
  for (size_t x = 0; x < width; ++x) {
    uint32_t pixel = 0;
    std::memcpy(&pixel, row + 4 * x, sizeof pixel);
    common &= pixel;
  }
  return common >> 24 == 255;
}

}  // namespace
}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(unfilterRow);
HWY_EXPORT(filterRow);
HWY_EXPORT(isOpaqueRow);

void unfilterRow(PngFilter filter, const uint8_t* filtered, size_t channels, const uint8_t* above,
                 size_t width, uint8_t* row) {
  HWY_DYNAMIC_DISPATCH(unfilterRow)(filter, filtered, channels, above, width, row);
}

void filterRow(PngFilter filter, const uint8_t* row, size_t width, size_t channels, uint8_t* filtered) {
  HWY_DYNAMIC_DISPATCH(filterRow)(filter, row, width, channels, filtered);
}

bool isOpaqueRow(const uint8_t* row, size_t width) { return HWY_DYNAMIC_DISPATCH(isOpaqueRow)(row, width); }

}  // namespace karat
#endif
