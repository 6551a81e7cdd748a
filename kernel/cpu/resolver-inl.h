// Moves a finished tile into its target, and leaves the layer cleared.
#if defined(KARAT_KERNEL_CPU_RESOLVER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_RESOLVER_INL_H_
#undef KARAT_KERNEL_CPU_RESOLVER_INL_H_
#else
#define KARAT_KERNEL_CPU_RESOLVER_INL_H_
#endif

#include <hwy/cache_control.h>

#include "kernel/cpu/pixel_row-inl.h"
#include "kernel/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

template <bool kOpaque>
class Resolver {
 public:
  HWY_INLINE Resolver(const TileJob& job, Layer<kOpaque>& layer)
      : background_(clearedPixel(job.pass.background, job.pass.linear)),
        layer_(layer),
        target_(job.list.targets[job.pass.target]),
        pixels_(job.pixels),
        pixelBytes_(target_.pixelBytes()),
        stride_(target_.width * pixelBytes_),
        shift_(std::countr_zero(job.pass.samples)),
        linear_(job.pass.linear),
        streams_(pixelBytes_ == 4 && shift_ == 0 && target_.bytes() >= kLeastBytesToStream &&
                 stride_ % kCacheLine == 0 && target_.left == 0) {
    layer.clear(background_);
    alignas(64) uint8_t encoded[16 * kLanes];
    encodeAny(background_, encoded);
    for (int x = 0; x < kTileSide; ++x) std::memcpy(backgroundRow_ + x * pixelBytes_, encoded, pixelBytes_);
  }

  ~Resolver() {
    if (streams_) hwy::FlushStream();
  }

  // A tile's rows are too far apart for the processor to foresee; they can arrive while it is drawn.
  HWY_INLINE void prefetch(const PixelRect& onCanvas) const {
    if (streams_) return;
    const PixelRect area = onTarget(onCanvas);
    const uint8_t* row = cornerOf(area);
    for (int y = area.top; y < area.bottom; ++y, row += stride_) {
      __builtin_prefetch(row, 1, 2);
      __builtin_prefetch(row + 64, 1, 2);
    }
  }

  // `onCanvas` is the part of the tile that the target holds.
  HWY_INLINE void resolve(const PixelRect& onCanvas) {
    const PixelRect area = onTarget(onCanvas);
    const int side = kTileSide >> shift_;
    if (area.width() == side && area.height() == side)
      return streams_ ? stream(cornerOf(area)) : write(cornerOf(area), stride_);
    alignas(64) uint8_t whole[kTileSide * kTileSide * 16];
    write(whole, side * pixelBytes_);
    for (int y = area.top; y < area.bottom; ++y) {
      std::memcpy(cornerOf(area) + (y - area.top) * stride_,
                  &whole[(y % side * side + area.left % side) * pixelBytes_], area.width() * pixelBytes_);
    }
  }

 private:
  static constexpr size_t kCacheLine = 64;
  // A frame this large would not stay in the cache, so it goes straight to memory, which is then not read
  // first.
  static constexpr size_t kLeastBytesToStream = size_t{24} << 20;

  HWY_INLINE PixelRect onTarget(const PixelRect& area) const {
    return {area.left >> shift_, area.top >> shift_, area.right >> shift_, area.bottom >> shift_};
  }

  HWY_INLINE uint8_t* cornerOf(const PixelRect& area) const {
    return pixels_ + (area.top - target_.top) * stride_ + (area.left - target_.left) * pixelBytes_;
  }

  HWY_NOINLINE void encodeAny(const Pixel& pixel, uint8_t* out) const {
    const TargetFormat format = target_.format;
    storePixels(format == TargetFormat::LinearFloat        ? transferred(pixel, true)
                : format == TargetFormat::Half && !linear_ ? inLinearLight(pixel)
                                                           : pixel,
                format, out);
  }

  template <size_t kPixelBytes>
  HWY_INLINE void encode(const Pixel& pixel, uint8_t* out) const {
    if constexpr (kPixelBytes == 4) {
      store(kOpaque ? packOpaque(pixel) : packStraight(pixel), reinterpret_cast<uint*>(out));
    } else if (kPixelBytes == 16 && target_.format == TargetFormat::Float) {
      storePixels(pixel, TargetFormat::Float, out);
    } else {
      encodeAny(pixel, out);
    }
  }

  // It writes every block, as if none were drawn.
  HWY_INLINE void writeFlatBlocks(uint8_t* out, size_t stride) const {
    alignas(64) uint words[kBlockCount + kLanes] = {};
    for (int first = 0; first < kBlockCount; first += kLanes)
      encode<4>(layer_.colours(first), reinterpret_cast<uint8_t*>(words + first));
    alignas(64) static constexpr int32_t kQuarters[] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    const auto quarters = hn::SetTableIndices(kUints, kQuarters);
    for (int y = 0; y < kTileSide; y += 4) {
      for (int x = 0; x < kTileSide; x += kLanes) {
        const uint* const blocks = words + 2 * y + x / 4;
        const auto run = hn::TableLookupLanes(hn::LoadU(kUints, blocks), quarters);
        for (int row = y; row < y + 4; ++row)
          hn::StoreU(run, kUints, reinterpret_cast<uint*>(out + row * stride) + x);
      }
    }
  }

  // Blocks that took no ink cost only a copy.
  template <size_t kPixelBytes>
  HWY_NOINLINE void writeAs(uint8_t* out, size_t stride) {
    if (kPixelBytes == 4 && layer_.flat() != 0) {
      writeFlatBlocks(out, stride);
    } else if (layer_.drawn() != kAllBlocks) {
      for (int row = 0; row < kTileSide; ++row)
        std::memcpy(out + row * stride, backgroundRow_, kTileSide * kPixelBytes);
    }
    alignas(64) uint8_t encoded[kBlockPixels * kPixelBytes];
    layer_.drain(
        background_,
        [&](Part part, const Pixel& pixel)
            KARAT_VECTOR_LAMBDA { encode<kPixelBytes>(pixel, encoded + part.firstPixel * kPixelBytes); },
        [&](int block) KARAT_VECTOR_LAMBDA {
          uint8_t* corner = out + (block >> 3) * 4 * stride + (block & 7) * 4 * kPixelBytes;
          for (int row = 0; row < 4; ++row)
            std::memcpy(corner + row * stride, encoded + row * 4 * kPixelBytes, 4 * kPixelBytes);
        });
  }

  // Samples are averaged while their tile is in the cache, so they never need a target of their own.
  HWY_NOINLINE void writeMeans(uint8_t* out, size_t stride) {
    const int side = kTileSide >> shift_;
    if (layer_.drawn() == 0) {
      for (int y = 0; y < side; ++y) std::memcpy(out + y * stride, backgroundRow_, side * pixelBytes_);
      return;
    }
    PixelRow<kTileSide> rows[kTileSide];
    for (int y = 0; y < kTileSide && layer_.drawn() != kAllBlocks; ++y) {
      for (int x = 0; x < kTileSide; x += kLanes) rows[y].set(x, background_);
    }
    PixelRow<kBlockPixels> drained;
    layer_.drain(
        background_,
        [&](Part part, const Pixel& pixel) KARAT_VECTOR_LAMBDA { drained.set(part.firstPixel, pixel); },
        [&](int block) KARAT_VECTOR_LAMBDA {
          for (int y = 0; y < 4; ++y) {
            for (int plane = 0; plane < 4; ++plane) {
              std::memcpy(rows[(block >> 3) * 4 + y].planes[plane] + (block & 7) * 4,
                          drained.planes[plane] + 4 * y, 4 * sizeof(float));
            }
          }
        });

    for (int halved = kTileSide / 2; halved >= side; halved /= 2) {
      for (int y = 0; y < halved; ++y) rows[y].setToMeans(rows[2 * y], rows[2 * y + 1], halved);
    }
    alignas(64) uint8_t encoded[kTileSide * 16];
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; x += kLanes) encodeAny(rows[y].get(x), encoded + x * pixelBytes_);
      std::memcpy(out + y * stride, encoded, side * pixelBytes_);
    }
  }

  HWY_INLINE void write(uint8_t* out, size_t stride) {
    if (shift_ == 0 && pixelBytes_ == 4) return writeAs<4>(out, stride);
    layer_.settle();
    if (shift_ != 0) return writeMeans(out, stride);
    return pixelBytes_ == 8 ? writeAs<8>(out, stride) : writeAs<16>(out, stride);
  }

  HWY_INLINE void stream(uint8_t* out) {
    alignas(64) uint rows[kTileSide][kTileSide];
    writeAs<4>(reinterpret_cast<uint8_t*>(rows), sizeof rows[0]);
    const size_t stride = stride_;
    for (int y = 0; y < kTileSide; ++y) {
      for (int x = 0; x < kTileSide; x += kLanes)
        hn::Stream(hn::Load(kUints, rows[y] + x), kUints, reinterpret_cast<uint*>(out + y * stride) + x);
    }
  }

  alignas(64) uint8_t backgroundRow_[kTileSide * 16];
  Pixel background_;
  Layer<kOpaque>& layer_;
  Target target_;
  uint8_t* pixels_;
  size_t pixelBytes_;
  size_t stride_;
  int shift_;  // log2 of the samples along a pixel's side
  bool linear_;
  bool streams_;
};

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
