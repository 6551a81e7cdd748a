#include "kernel/image/samples.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "kernel/base/parallel.h"
#include "kernel/draw/srgb.h"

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

// A float's top bits name a bucket so narrow that at most one boundary between levels lies in it.
class SrgbLevels {
 public:
  SrgbLevels() {
    for (size_t level = 0; level < 255; ++level)
      boundaries_[level] = static_cast<float>(lightFromSrgb((static_cast<double>(level) + 0.5) / 255));
    boundaries_.back() = 2;
    uint8_t level = 0;
    for (uint32_t bucket = 0; bucket < lowest_.size(); ++bucket) {
      if (std::bit_cast<float>((bucket + kFirstBucket) << kBucketShift) > boundaries_[level]) ++level;
      lowest_[bucket] = level;
    }
  }

  uint8_t nearest(float light) const {
    const float held = light > kDarkest ? std::min(light, 1.0F) : kDarkest;
    const uint8_t level = lowest_[(std::bit_cast<uint32_t>(held) >> kBucketShift) - kFirstBucket];
    return level + (held > boundaries_[level] ? 1 : 0);
  }

 private:
  static constexpr float kDarkest = 0x1p-13F;
  static constexpr int kBucketShift = 15;
  static constexpr uint32_t kFirstBucket = std::bit_cast<uint32_t>(kDarkest) >> kBucketShift;

  std::array<float, 256> boundaries_{};
  std::array<uint8_t, (std::bit_cast<uint32_t>(1.0F) >> kBucketShift) - kFirstBucket + 1> lowest_{};
};

void encodeLightRow(const ImageInfo& info, const uint8_t* row, uint8_t* rgba) {
  static const SrgbLevels kLevels;
  for (size_t x = 0, width = info.width; x < width; ++x) {
    FloatPixel pixel = scaledPixelAt<float>(row, x, 1);
    const bool opaque = pixel[3] == 1;
    for (size_t channel = 0; channel < 3; ++channel) {
      if (!opaque && info.premultiplied && pixel[3] > 0) pixel[channel] /= pixel[3];
      rgba[4 * x + channel] = kLevels.nearest(pixel[channel]);
    }
    rgba[4 * x + 3] = opaque ? 255 : nearestLevel(pixel[3]);
  }
}

// Linear up to the shoulder, and from there on ever nearer to white.
uint16_t previewSample(float light) {
  constexpr double kShoulder = 0.75;
  if (!(light > 0)) return 0;
  const double past = (std::min(light, 1e30F) - kShoulder) / (1 - kShoulder);
  const double shown = past > 0 ? kShoulder + (1 - kShoulder) * past / (1 + past) : light;
  return static_cast<uint16_t>(
      std::lrint(65535 * (shown < 0.0031308 ? 12.92 * shown : 1.055 * std::pow(shown, 1 / 2.4) - 0.055)));
}

}  // namespace

void convertRowToRgba8(const ImageInfo& info, const uint8_t* row, uint8_t* rgba) {
  if (info.format == PixelFormat::Rgba8 && !info.premultiplied) {
    std::memmove(rgba, row, size_t{4} * info.width);
    return;
  }
  if (info.format == PixelFormat::RgbaFloat && info.profile.gamma == 1)
    return encodeLightRow(info, row, rgba);
  for (size_t x = 0; x < info.width; ++x) {
    const FloatPixel pixel = floatPixelAt(info.format, row, x);
    for (size_t channel = 0; channel < 3; ++channel) {
      const float straight = info.premultiplied && pixel[3] > 0 ? pixel[channel] / pixel[3] : pixel[channel];
      rgba[4 * x + channel] = nearestLevel(straight);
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

Frame previewOfLight(const FrameView& frame) {
  Frame result = Frame::allocate(frame.width, frame.height, PixelFormat::Rgba16);
  parallelFor(frame.height, 16, [&](size_t begin, size_t end) {
    for (auto y = static_cast<uint32_t>(begin); y < end; ++y) {
      for (size_t x = 0; x < frame.width; ++x) {
        const FloatPixel pixel = scaledPixelAt<float>(frame.row(y), x, 1);
        const float alpha = pixel[3] > 0 ? std::min(pixel[3], 1.0F) : 0;
        std::array<uint16_t, 4> samples{0, 0, 0, static_cast<uint16_t>(std::lrint(alpha * 65535))};
        for (size_t channel = 0; channel < 3; ++channel)
          samples[channel] = previewSample(alpha > 0 ? pixel[channel] / alpha : pixel[channel]);
        std::memcpy(result.row(y) + x * sizeof samples, samples.data(), sizeof samples);
      }
    }
  });
  return result;
}

Frame toLinearPremultiplied(const FrameView& frame) {
  const std::array<float, 256>& light = lightOfLevels();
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
