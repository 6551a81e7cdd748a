// A run of pixels from one row, a plane for each channel, and the way from there into a target.
#if defined(KARAT_KERNEL_CPU_PIXEL_ROW_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_PIXEL_ROW_INL_H_
#undef KARAT_KERNEL_CPU_PIXEL_ROW_INL_H_
#else
#define KARAT_KERNEL_CPU_PIXEL_ROW_INL_H_
#endif

#include "kernel/cpu/vector-inl.h"
#include "kernel/draw/draw_list.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

// Indices are multiples of kLanes, and the length is one of 16.
template <int kLength>
struct PixelRow {
  HWY_INLINE Pixel get(int index) const {
    return {load(planes[0] + index), load(planes[1] + index), load(planes[2] + index),
            load(planes[3] + index)};
  }

  HWY_INLINE void set(int index, const Pixel& pixel) {
    store(pixel.red, planes[0] + index);
    store(pixel.green, planes[1] + index);
    store(pixel.blue, planes[2] + index);
    store(pixel.alpha, planes[3] + index);
  }

  // Takes `count` means of squares of 2x2 pixels. It may be one of the two rows itself.
  HWY_INLINE void setToMeans(const PixelRow& upper, const PixelRow& lower, int count) {
    for (int index = 0; index < count; index += kLanes) {
      Pixel north[2];
      Pixel south[2];
      upper.getPairs(2 * index, north);
      lower.getPairs(2 * index, south);
      set(index, meanOfFour(north[0], north[1], south[0], south[1]));
    }
  }

  HWY_INLINE void getPairs(int index, Pixel* pair) const {
    hn::LoadInterleaved2(kFloats, planes[0] + index, pair[0].red.raw, pair[1].red.raw);
    hn::LoadInterleaved2(kFloats, planes[1] + index, pair[0].green.raw, pair[1].green.raw);
    hn::LoadInterleaved2(kFloats, planes[2] + index, pair[0].blue.raw, pair[1].blue.raw);
    hn::LoadInterleaved2(kFloats, planes[3] + index, pair[0].alpha.raw, pair[1].alpha.raw);
  }

  alignas(64) float planes[4][kLength];
};

// Writes kLanes pixels, which are already in the format's own light. `out` need not be aligned.
HWY_INLINE void storePixels(const Pixel& pixel, TargetFormat format, uint8_t* out) {
  auto* const words = reinterpret_cast<uint*>(out);
  if (format == TargetFormat::Rgba8) {
    hn::StoreU((anyLane(pixel.alpha < 1.0f) ? packStraight(pixel) : packOpaque(pixel)).raw, kUints, words);
  } else if (format == TargetFormat::Half || format == TargetFormat::Rgba16) {
    const WidePixel wide = format == TargetFormat::Half ? packHalves(pixel) : packShorts(pixel);
    hn::StoreInterleaved2(wide.redGreen.raw, wide.blueAlpha.raw, kUints, words);
  } else {
    hn::StoreInterleaved4(pixel.red.raw, pixel.green.raw, pixel.blue.raw, pixel.alpha.raw, kFloats,
                          reinterpret_cast<float*>(out));
  }
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
