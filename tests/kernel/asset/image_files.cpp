#include "tests/kernel/asset/image_files.h"

#include <lcms2.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <vector>

#include "tests/kernel/image/fixtures.h"
#include "tests/support/dice.h"

// It needs FILE to be declared first.
#include <jpeglib.h>

namespace karat::test {
namespace {

const uint8_t* unsignedBytes(const std::string& bytes) {
  return reinterpret_cast<const uint8_t*>(bytes.data());
}

std::string pngFile(const Frame& frame, const FileExtras& extras) {
  PngRecipe recipe = recipeFor(frame);
  recipe.level = 1;
  if (!extras.exif.empty()) recipe.chunks.emplace_back("eXIf", extras.exif);
  if (!extras.icc.empty())
    recipe.chunks.emplace_back("iCCP", std::string("p\0\0", 3) + zlibCompressed(extras.icc));
  return makePng(recipe);
}

std::string jpegFile(const Frame& frame, const FileExtras& extras) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&jpeg);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &bytes, &size);
  jpeg.image_width = frame.width;
  jpeg.image_height = frame.height;
  jpeg.input_components = 4;
  jpeg.in_color_space = extras.cmyk ? JCS_CMYK : JCS_EXT_RGBX;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 95, TRUE);
  if (extras.progressive) jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  if (!extras.exif.empty()) {
    const std::string segment = std::string("Exif\0\0", 6) + extras.exif;
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, unsignedBytes(segment), segment.size());
  }
  if (!extras.icc.empty()) jpeg_write_icc_profile(&jpeg, unsignedBytes(extras.icc), extras.icc.size());
  for (uint32_t y = 0; y < frame.height; ++y) {
    auto* row = const_cast<uint8_t*>(frame.row(y));
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string file(reinterpret_cast<const char*>(bytes), size);
  std::free(bytes);
  return file;
}

std::string webpFile(const Frame& frame, const FileExtras& extras) {
  uint8_t* plain = nullptr;
  const size_t size =
      WebPEncodeLosslessRGBA(frame.pixels.data(), frame.width, frame.height, frame.rowBytes(), &plain);
  const WebPData picture{plain, size};
  WebPMux* container = WebPMuxCreate(&picture, 1);
  WebPFree(plain);
  for (const auto& [name, content] : {std::pair{"EXIF", extras.exif}, std::pair{"ICCP", extras.icc}}) {
    const WebPData chunk{unsignedBytes(content), content.size()};
    if (!content.empty()) WebPMuxSetChunk(container, name, &chunk, 1);
  }
  WebPData whole{};
  WebPMuxAssemble(container, &whole);
  WebPMuxDelete(container);
  std::string file(reinterpret_cast<const char*>(whole.bytes), whole.size);
  WebPDataClear(&whole);
  return file;
}

// Of each of `from` pixels, in pixel `index` of `to`.
std::vector<double> lanczosShares(uint32_t from, uint32_t to, uint32_t index) {
  const double step = static_cast<double>(from) / to;
  std::vector<double> shares(from);
  double total = 0;
  for (uint32_t pixel = 0; pixel < from; ++pixel) {
    const double angle = std::numbers::pi * std::abs((pixel + 0.5) / step - (index + 0.5));
    if (angle >= 3 * std::numbers::pi) continue;
    total += shares[pixel] = angle < 1e-9 ? 1 : 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle);
  }
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace

Frame frameFrom(uint32_t width, uint32_t height, const std::function<Levels(uint32_t, uint32_t)>& pixel) {
  Frame frame = Frame::allocate(width, height);
  for (uint32_t y = 0; y < height; ++y) {
    for (uint32_t x = 0; x < width; ++x) std::ranges::copy(pixel(x, y), frame.row(y) + size_t{4} * x);
  }
  return frame;
}

Frame noiseFrame(uint32_t width, uint32_t height, uint64_t seed, bool opaque) {
  Dice dice(seed);
  const auto level = [&] { return static_cast<int>(dice.below(256)); };
  return frameFrom(width, height, [&](uint32_t, uint32_t) {
    return Levels{level(), level(), level(), opaque ? 255 : level()};
  });
}

Frame quadrantsFrame(uint32_t width, uint32_t height) {
  return frameFrom(width, height, [&](uint32_t x, uint32_t y) {
    if (y < height / 2) return x < width / 2 ? Levels{255, 0, 0, 255} : Levels{0, 255, 0, 255};
    return x < width / 2 ? Levels{0, 0, 255, 255} : Levels{255, 255, 255, 255};
  });
}

Levels levelsAt(const Frame& frame, uint32_t x, uint32_t y) {
  const uint8_t* pixel = frame.row(y) + size_t{4} * x;
  return {pixel[0], pixel[1], pixel[2], pixel[3]};
}

std::string cornerColours(const Frame& frame) {
  std::string letters;
  for (const uint32_t y : {0U, frame.height - 1}) {
    for (const uint32_t x : {0U, frame.width - 1}) {
      const auto [red, green, blue, alpha] = levelsAt(frame, x, y);
      letters += alpha < 255 ? '?' : "KRGYBMCW"[red / 128 + green / 128 * 2 + blue / 128 * 4];
    }
  }
  return letters;
}

int largestDifference(const Frame& a, const Frame& b) {
  int largest = 0;
  for (size_t i = 0; i < a.pixels.size(); ++i)
    largest = std::max(largest, std::abs(a.pixels[i] - b.pixels[i]));
  return largest;
}

std::string exifBlock(int orientation, bool bigEndian) {
  std::string block = bigEndian ? "MM" : "II";
  const auto add = [&](int value, int length) {
    for (int i = 0; i < length; ++i)
      block += static_cast<char>(value >> 8 * (bigEndian ? length - 1 - i : i));
  };
  add(42, 2);
  add(8, 4);
  add(2, 2);
  for (const auto& [tag, value] : {std::pair{0x0103, 7}, std::pair{0x0112, orientation}}) {
    add(tag, 2);
    add(3, 2);
    add(1, 4);
    add(value, 2);
    add(0, 2);
  }
  add(0, 4);
  return block;
}

std::string displayP3Profile() {
  const cmsCIExyY white{0.3127, 0.329, 1};
  const cmsCIExyYTRIPLE primaries{{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}};
  constexpr std::array kSrgbCurve{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  cmsToneCurve* curve = cmsBuildParametricToneCurve(nullptr, 4, kSrgbCurve.data());
  cmsHPROFILE profile = cmsCreateRGBProfile(&white, &primaries, std::array{curve, curve, curve}.data());
  std::string bytes(4096, '\0');
  cmsUInt32Number size = bytes.size();
  cmsSaveProfileToMem(profile, bytes.data(), &size);
  cmsCloseProfile(profile);
  cmsFreeToneCurve(curve);
  return bytes.substr(0, size);
}

std::string imageFile(AssetFormat format, const Frame& frame, const FileExtras& extras) {
  if (format == AssetFormat::Png) return pngFile(frame, extras);
  return format == AssetFormat::Jpeg ? jpegFile(frame, extras) : webpFile(frame, extras);
}

Frame referenceMinify(const Frame& image, uint32_t width, uint32_t height) {
  return frameFrom(width, height, [&](uint32_t x, uint32_t y) {
    const std::vector<double> across = lanczosShares(image.width, width, x);
    const std::vector<double> down = lanczosShares(image.height, height, y);
    std::array<double, 4> sum{};
    for (uint32_t v = 0; v < image.height; ++v) {
      for (uint32_t u = 0; u < image.width && down[v] != 0; ++u) {
        const Levels pixel = levelsAt(image, u, v);
        for (int i = 0; i < 4; ++i) sum[i] += across[u] * down[v] * pixel[3] * (i < 3 ? pixel[i] : 1);
      }
    }
    const auto level = [](double value) {
      return static_cast<int>(std::lround(std::clamp(value, 0.0, 255.0)));
    };
    if (level(sum[3]) == 0) return Levels{};
    return Levels{level(sum[0] / sum[3]), level(sum[1] / sum[3]), level(sum[2] / sum[3]), level(sum[3])};
  });
}

}  // namespace karat::test
