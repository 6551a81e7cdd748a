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

#if HWY_TARGET != HWY_SCALAR

constexpr hn::Full128<uint8_t> kBytes;
using Four = hn::Vec<decltype(kBytes)>;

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

size_t filterFours(bool, const uint8_t*, size_t, size_t, uint8_t*) { return 0; }

#endif

void filterRow(PngFilter filter, const uint8_t* row, size_t width, size_t channels, uint8_t* filtered) {
  for (size_t x = filterFours(filter == PngFilter::Sub, row, width, channels, filtered); x < width; ++x) {
    for (size_t channel = 0, at = 4 * x; channel < channels; ++channel, ++at) {
      filtered[channels * x + channel] = row[at] - (filter == PngFilter::Sub && x > 0 ? row[at - 4] : 0);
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

HWY_EXPORT(filterRow);
HWY_EXPORT(isOpaqueRow);

void filterRow(PngFilter filter, const uint8_t* row, size_t width, size_t channels, uint8_t* filtered) {
  HWY_DYNAMIC_DISPATCH(filterRow)(filter, row, width, channels, filtered);
}

bool isOpaqueRow(const uint8_t* row, size_t width) { return HWY_DYNAMIC_DISPATCH(isOpaqueRow)(row, width); }

}  // namespace karat
#endif
