#include "kernel/image/samples.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace karat {
namespace {

using FloatPixel = std::array<float, 4>;

template <typename Sample>
FloatPixel scaledPixelAt(const uint8_t* row, size_t x, float fullScale) {
  std::array<Sample, 4> samples;
  std::memcpy(samples.data(), row + x * sizeof samples, sizeof samples);
  return {samples[0] / fullScale, samples[1] / fullScale, samples[2] / fullScale, samples[3] / fullScale};
}

FloatPixel floatPixelAt(PixelFormat format, const uint8_t* row, size_t x) {
  if (format == PixelFormat::Rgba8) return scaledPixelAt<uint8_t>(row, x, 255);
  if (format == PixelFormat::Rgba16) return scaledPixelAt<uint16_t>(row, x, 65535);
  return scaledPixelAt<float>(row, x, 1);
}

uint8_t nearestLevel(float value) { return value > 0 ? std::lrint(std::min(value, 1.0F) * 255) : 0; }

uint8_t nearestSrgbLevel(float light) {
  static const auto boundaries = [] {
    std::array<float, 255> between{};
    for (size_t level = 0; level < between.size(); ++level)
      between[level] = linearFromSrgb((level + 0.5F) / 255);
    return between;
  }();
  return std::ranges::lower_bound(boundaries, light) - boundaries.begin();
}

}  // namespace

float linearFromSrgb(float encoded) {
  return static_cast<float>(encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4));
}

void convertRowToRgba8(const ImageInfo& info, const uint8_t* row, uint8_t* rgba) {
  if (info.format == PixelFormat::Rgba8 && !info.premultiplied) {
    std::memmove(rgba, row, size_t{4} * info.width);
    return;
  }
  const bool linear = info.format == PixelFormat::RgbaFloat && info.profile.gamma == 1;
  for (size_t x = 0; x < info.width; ++x) {
    const FloatPixel pixel = floatPixelAt(info.format, row, x);
    for (size_t channel = 0; channel < 3; ++channel) {
      const float straight = info.premultiplied && pixel[3] > 0 ? pixel[channel] / pixel[3] : pixel[channel];
      rgba[4 * x + channel] = linear ? nearestSrgbLevel(straight) : nearestLevel(straight);
    }
    rgba[4 * x + 3] = nearestLevel(pixel[3]);
  }
}

void widenRow(const ImageInfo& info, const uint8_t* row, PixelFormat format, bool premultiplied,
              uint8_t* out) {
  if (format == PixelFormat::Rgba16) {
    // Times 257 is the byte twice.
    for (size_t i = 0; i < size_t{4} * info.width; ++i) out[2 * i] = out[2 * i + 1] = row[i];
    return;
  }
  for (size_t x = 0; x < info.width; ++x) {
    FloatPixel pixel = floatPixelAt(info.format, row, x);
    if (premultiplied && !info.premultiplied) {
      for (size_t channel = 0; channel < 3; ++channel) pixel[channel] *= pixel[3];
    }
    std::memcpy(out + x * sizeof pixel, pixel.data(), sizeof pixel);
  }
}

Frame toLinearPremultiplied(const FrameView& frame) {
  std::array<float, 256> light{};
  for (size_t level = 0; level < light.size(); ++level) light[level] = linearFromSrgb(level / 255.0F);
  Frame result = Frame::allocate(frame.width, frame.height, PixelFormat::RgbaFloat);
  for (uint32_t y = 0; y < frame.height; ++y) {
    for (size_t x = 0; x < frame.width; ++x) {
      const uint8_t* in = frame.row(y) + 4 * x;
      const float alpha = in[3] / 255.0F;
      const FloatPixel pixel{light[in[0]] * alpha, light[in[1]] * alpha, light[in[2]] * alpha, alpha};
      std::memcpy(result.row(y) + x * sizeof pixel, pixel.data(), sizeof pixel);
    }
  }
  return result;
}

Frame overWhite(const FrameView& frame) {
  Frame result = Frame::allocate(frame.width, frame.height);
  for (uint32_t y = 0; y < frame.height; ++y) {
    for (size_t x = 0; x < frame.width; ++x) {
      const uint8_t* in = frame.row(y) + 4 * x;
      uint8_t* out = result.row(y) + 4 * x;
      for (size_t channel = 0; channel < 3; ++channel)
        out[channel] = 255 - ((255 - in[channel]) * in[3] + 127) / 255;
      out[3] = 255;
    }
  }
  return result;
}

}  // namespace karat
