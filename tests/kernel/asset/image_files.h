// Pictures for tests of assets, and their files in each format.
#pragma once

#include <array>
#include <functional>
#include <string>

#include "kernel/draw/frame.h"

namespace karat::test {

using Levels = std::array<int, 4>;

Frame frameFrom(uint32_t width, uint32_t height, const std::function<Levels(uint32_t x, uint32_t y)>& pixel);
Frame noiseFrame(uint32_t width, uint32_t height, uint64_t seed, bool opaque);
// Red and green above, blue and white below.
Frame quadrantsFrame(uint32_t width, uint32_t height);

Levels levelsAt(const Frame& frame, uint32_t x, uint32_t y);
// The letters of the four corners' colours, in reading order: "RGBW" for quadrantsFrame.
std::string cornerColours(const Frame& frame);
// Of two frames of one size.
int largestDifference(const Frame& a, const Frame& b);

// What a camera writes, with another tag before the orientation.
std::string exifBlock(int orientation, bool bigEndian = false);
std::string displayP3Profile();

enum class AssetFormat { Png, Jpeg, Webp };

struct FileExtras {
  std::string exif;
  std::string icc;
  // These are for JPEG. With `cmyk`, a frame's four bytes are inks, with 255 for none.
  bool progressive = false;
  bool cmyk = false;
};

// PNG and WebP are lossless.
std::string imageFile(AssetFormat format, const Frame& frame, const FileExtras& extras = {});

// The plain filter that minify() stands for, in floating point.
Frame referenceMinify(const Frame& image, uint32_t width, uint32_t height);

}  // namespace karat::test
