// Pixels in host memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernel/base/buffer.h"

namespace karat {

// Rises when a release changes the pixels of a scene that an earlier release could draw.
inline constexpr uint32_t kPixelRevision = 1;

// The values are hashed into digests, so they never change.
enum class PixelFormat : uint32_t {
  Rgba8 = 1,      // bytes R, G, B, A; straight alpha
  Rgba16 = 2,     // the same in 16-bit words of the host's byte order
  RgbaFloat = 3,  // the same in float32, with 1 as full scale
  RgbaHalf = 4,   // linear light in float16, premultiplied
};

constexpr size_t bytesPerPixel(PixelFormat format) {
  return format == PixelFormat::Rgba8 ? 4 : format == PixelFormat::RgbaFloat ? 16 : 8;
}

// Rows from the top, borrowed from whoever owns them.
struct FrameView {
  uint32_t width = 0;
  uint32_t height = 0;
  PixelFormat format = PixelFormat::Rgba8;
  const uint8_t* pixels = nullptr;
  size_t stride = 0;  // bytes from one row to the next

  size_t rowBytes() const { return width * bytesPerPixel(format); }
  const uint8_t* row(uint32_t y) const { return pixels + y * stride; }
};

// Rows from the top, without padding.
struct Frame {
  uint32_t width = 0;
  uint32_t height = 0;
  PixelFormat format = PixelFormat::Rgba8;
  Buffer<uint8_t> pixels;

  // The pixels are left uninitialised.
  static Frame allocate(uint32_t width, uint32_t height, PixelFormat format = PixelFormat::Rgba8) {
    return {width, height, format, Buffer<uint8_t>(size_t{width} * height * bytesPerPixel(format))};
  }

  size_t rowBytes() const { return width * bytesPerPixel(format); }
  uint8_t* row(uint32_t y) { return pixels.data() + y * rowBytes(); }
  const uint8_t* row(uint32_t y) const { return pixels.data() + y * rowBytes(); }
  FrameView view() const { return {width, height, format, pixels.data(), rowBytes()}; }
};

}  // namespace karat
