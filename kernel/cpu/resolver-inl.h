// Moves a finished tile into its target, and leaves the layer cleared.
#if defined(KARAT_KERNEL_CPU_RESOLVER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_RESOLVER_INL_H_
#undef KARAT_KERNEL_CPU_RESOLVER_INL_H_
#else
#define KARAT_KERNEL_CPU_RESOLVER_INL_H_
#endif

#include "kernel/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

template <bool kOpaque>
class Resolver {
 public:
  HWY_INLINE Resolver(const TileJob& job, Layer<kOpaque>& layer)
      : background_(backgroundPixel(job.pass.background)),
        layer_(layer),
        target_(job.list.targets[job.pass.target]),
        pixels_(job.pixels),
        stride_(target_.width * target_.pixelBytes()) {
    layer.clear(background_);
    alignas(64) uint8_t encoded[16 * kLanes];
    encode(background_, encoded, target_.format);
    for (int x = 0; x < kTileSide; ++x)
      std::memcpy(backgroundRow_ + x * target_.pixelBytes(), encoded, target_.pixelBytes());
  }

  // A tile's rows are too far apart for the processor to foresee; they can arrive while it is drawn.
  HWY_INLINE void prefetch(const PixelRect& area) const {
    const uint8_t* row = cornerOf(area);
    for (int y = area.top; y < area.bottom; ++y, row += stride_) {
      __builtin_prefetch(row, 1, 2);
      __builtin_prefetch(row + 64, 1, 2);
    }
  }

  // `area` is the part of the tile that lies on the target.
  HWY_INLINE void resolve(const PixelRect& area) {
    if (area.width() == kTileSide && area.height() == kTileSide) return write(cornerOf(area), stride_);
    const size_t pixelBytes = target_.pixelBytes();
    alignas(64) uint8_t whole[kTileSide * kTileSide * 16];
    write(whole, kTileSide * pixelBytes);
    for (int y = area.top; y < area.bottom; ++y) {
      std::memcpy(cornerOf(area) + (y - area.top) * stride_,
                  &whole[(y % kTileSide * kTileSide + area.left % kTileSide) * pixelBytes],
                  area.width() * pixelBytes);
    }
  }

 private:
  HWY_INLINE uint8_t* cornerOf(const PixelRect& area) const {
    return pixels_ + (area.top - target_.top) * stride_ + (area.left - target_.left) * target_.pixelBytes();
  }

  static HWY_INLINE void encode(const Pixel& pixel, uint8_t* out, TargetFormat format) {
    if (kOpaque || format == TargetFormat::Rgba8) {
      return store(kOpaque ? packOpaque(pixel) : packStraight(pixel), reinterpret_cast<uint*>(out));
    }
    const Pixel stored = format == TargetFormat::LinearFloat ? transferred(pixel, true) : pixel;
    hn::StoreInterleaved4(stored.red.raw, stored.green.raw, stored.blue.raw, stored.alpha.raw, kFloats,
                          reinterpret_cast<float*>(out));
  }

  // Blocks that took no ink cost only a copy.
  template <size_t kPixelBytes>
  HWY_INLINE void writeAs(TargetFormat format, uint8_t* out, size_t stride) {
    if (layer_.drawn() != kAllBlocks) {
      for (int row = 0; row < kTileSide; ++row)
        std::memcpy(out + row * stride, backgroundRow_, kTileSide * kPixelBytes);
    }
    alignas(64) uint8_t encoded[kBlockPixels * kPixelBytes];
    layer_.drain(
        background_,
        [&](Part part, const Pixel& pixel)
            KARAT_VECTOR_LAMBDA { encode(pixel, encoded + part.firstPixel * kPixelBytes, format); },
        [&](int block) KARAT_VECTOR_LAMBDA {
          uint8_t* corner = out + (block >> 3) * 4 * stride + (block & 7) * 4 * kPixelBytes;
          for (int row = 0; row < 4; ++row)
            std::memcpy(corner + row * stride, encoded + row * 4 * kPixelBytes, 4 * kPixelBytes);
        });
  }

  HWY_NOINLINE void write(uint8_t* out, size_t stride) {
    if (kOpaque || target_.format == TargetFormat::Rgba8) return writeAs<4>(TargetFormat::Rgba8, out, stride);
    writeAs<16>(target_.format, out, stride);
  }

  alignas(64) uint8_t backgroundRow_[kTileSide * 16];
  Pixel background_;
  Layer<kOpaque>& layer_;
  Target target_;
  uint8_t* pixels_;
  size_t stride_;
};

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
