#include "tests/kernel/image/fixtures.h"

#include <lcms2.h>
#include <spng.h>
#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <random>
#include <sstream>

#include "kernel/base/file.h"
#include "kernel/image/module_loader.h"
#include "tests/support/files.h"

namespace karat::test {
namespace {

using Spng = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;

std::string chunkOf(const std::string& type, const std::string& data) {
  const std::string checked = type + data;
  return bigEndian(data.size()) + checked +
         bigEndian(crc32(0, reinterpret_cast<const Bytef*>(checked.data()), checked.size()));
}

std::string littleEndian(uint32_t value, size_t bytes) {
  const std::string big = bigEndian(value);
  return std::string(big.rbegin(), big.rend()).substr(0, bytes);
}

}  // namespace

Frame solidFrame(uint32_t width, uint32_t height, uint32_t colour) {
  Frame frame = Frame::allocate(width, height);
  paint(frame, 0, 0, width, height, colour);
  return frame;
}

void paint(Frame& frame, uint32_t x, uint32_t y, uint32_t width, uint32_t height, uint32_t colour) {
  const uint32_t bytes = __builtin_bswap32(colour);
  for (uint32_t row = y; row < std::min(y + height, frame.height); ++row) {
    for (size_t column = x; column < std::min(x + width, frame.width); ++column) {
      std::memcpy(frame.row(row) + 4 * column, &bytes, 4);
    }
  }
}

Frame patchworkFrame(uint32_t width, uint32_t height, uint32_t seed, bool opaque) {
  std::mt19937 random(seed);
  const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
  const auto colour = [&] { return static_cast<uint32_t>(random()) | (opaque ? 255U : 0U); };
  Frame frame = solidFrame(width, height, colour());
  for (int box = 0; box < 12; ++box) {
    const uint32_t x = below(width), y = below(height), across = 1 + below(width),
                   down = 1 + below(height) / 2;
    paint(frame, x, y, across, down, colour());
    if (box % 3 != 0) continue;
    for (uint32_t i = 0; i < across * down; ++i) paint(frame, x + i % across, y + i / across, 1, 1, colour());
  }
  return frame;
}

std::string bytesOf(const Frame& frame) { return {frame.pixels.begin(), frame.pixels.end()}; }

std::string readAll(ImageReader& reader, uint32_t bandRows) {
  const ImageInfo& info = reader.info();
  std::string all;
  for (uint32_t top = 0; top < info.height; top += bandRows) {
    Frame storage = Frame::allocate(info.width, std::min(bandRows, info.height - top), info.format);
    const FrameView band = reader.read(storage.height, storage.row(0));
    for (uint32_t y = 0; y < band.height; ++y)
      all.append(reinterpret_cast<const char*>(band.row(y)), band.rowBytes());
  }
  return all;
}

std::string readAll(std::string_view file) { return readAll(*openImage(ImageSource::bytes(file, "it"))); }

PngRecipe recipeFor(const Frame& frame, PngColourType rgbOrRgba) {
  PngRecipe recipe{frame.width, frame.height, "", rgbOrRgba};
  for (size_t i = 0; i < frame.pixels.size(); ++i) {
    if (i % 4 != 3 || rgbOrRgba == PngColourType::Rgba) recipe.samples += static_cast<char>(frame.pixels[i]);
  }
  return recipe;
}

std::string filteredRows(const PngRecipe& recipe) {
  const auto rowBytes = static_cast<int>(recipe.samples.size() / recipe.height);
  const int step = std::max<int>(1, rowBytes / recipe.width);
  const auto at = [&](int x, int y) {
    return x < 0 || y < 0 ? 0 : static_cast<uint8_t>(recipe.samples[y * rowBytes + x]);
  };
  std::string rows;
  for (int y = 0; y < static_cast<int>(recipe.height); ++y) {
    const uint8_t filter = recipe.filters[y % recipe.filters.size()];
    rows += static_cast<char>(filter);
    for (int x = 0; x < rowBytes; ++x) {
      const int a = at(x - step, y), b = at(x, y - 1), c = at(x - step, y - 1);
      const auto miss = [&](int value) { return std::abs(a + b - c - value); };
      const int paeth = std::min({a, b, c}, [&](int p, int q) { return miss(p) < miss(q); });
      const int predictions[] = {0, a, b, (a + b) / 2, paeth};
      rows += static_cast<char>(at(x, y) - predictions[filter % 5]);
    }
  }
  return rows;
}

std::string zlibCompressed(const std::string& bytes, int level) {
  uLongf size = compressBound(bytes.size());
  std::string stream(size, 0);
  compress2(reinterpret_cast<Bytef*>(stream.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
            bytes.size(), level);
  return stream.substr(0, size);
}

std::string pngAround(const PngRecipe& recipe, const std::string& zlibStream) {
  const std::string kinds{static_cast<char>(recipe.bitDepth), static_cast<char>(recipe.colourType), 0, 0, 0};
  std::string png = std::string(kPngSignature) +
                    chunkOf("IHDR", bigEndian(recipe.width) + bigEndian(recipe.height) + kinds);
  for (const auto& [type, data] : recipe.chunks) png += chunkOf(type, data);
  for (size_t at = 0; at < zlibStream.size(); at += recipe.chunkBytes) {
    png += chunkOf("IDAT", zlibStream.substr(at, recipe.chunkBytes));
  }
  return png + chunkOf("IEND", "");
}

std::string makePng(const PngRecipe& recipe) {
  return pngAround(recipe, zlibCompressed(filteredRows(recipe), recipe.level));
}

std::string makeInterlacedPng(const Frame& frame) {
  const Spng encoder(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  std::string png;
  spng_set_png_stream(
      encoder.get(),
      [](spng_ctx*, void* to, void* bytes, size_t size) {
        static_cast<std::string*>(to)->append(static_cast<char*>(bytes), size);
        return 0;
      },
      &png);
  spng_ihdr header{frame.width, frame.height, 8, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA, 0, 0, SPNG_INTERLACE_ADAM7};
  spng_set_ihdr(encoder.get(), &header);
  spng_encode_image(encoder.get(), frame.pixels.data(), frame.pixels.size(), SPNG_FMT_PNG,
                    SPNG_ENCODE_FINALIZE);
  return png;
}

std::string bigEndian(uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

std::optional<std::string> decodeWithLibspng(const std::string& png) {
  const Spng decoder(spng_ctx_new(0), spng_ctx_free);
  spng_set_png_buffer(decoder.get(), png.data(), png.size());
  size_t size = 0;
  if (spng_decoded_image_size(decoder.get(), SPNG_FMT_RGBA8, &size) != 0 || size > size_t{64} << 20)
    return {};
  std::string pixels(size, 0);
  if (spng_decode_image(decoder.get(), pixels.data(), size, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS) != 0) return {};
  return pixels;
}

std::string iccChunk(bool displayP3, const char* label) {
  const cmsCIExyY white{0.3127, 0.329, 1};
  const cmsCIExyYTRIPLE srgb{{0.64, 0.33, 1}, {0.3, 0.6, 1}, {0.15, 0.06, 1}};
  const cmsCIExyYTRIPLE p3{{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}};
  const double shape[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  cmsToneCurve* curve = cmsBuildParametricToneCurve(nullptr, 4, shape);
  cmsToneCurve* curves[] = {curve, curve, curve};
  cmsHPROFILE profile = cmsCreateRGBProfile(&white, displayP3 ? &p3 : &srgb, curves);
  cmsMLU* description = cmsMLUalloc(nullptr, 1);
  cmsMLUsetASCII(description, "en", "US", label);
  cmsWriteTag(profile, cmsSigProfileDescriptionTag, description);
  cmsUInt32Number size = 4096;
  std::string icc(size, 0);
  cmsSaveProfileToMem(profile, icc.data(), &size);
  cmsMLUfree(description);
  cmsCloseProfile(profile);
  cmsFreeToneCurve(curve);
  return std::string("icc\0\0", 5) + zlibCompressed(icc.substr(0, size));
}

std::string makeTiff(uint32_t width, uint32_t height, uint32_t channels, const std::string& samples,
                     const std::map<uint16_t, uint32_t>& tags, int pages) {
  const auto size = static_cast<uint32_t>(samples.size());
  std::map<uint16_t, uint32_t> all = tags;
  // Size, bits, no compression, RGB, the strip's place, channels, the strip's rows and bytes.
  all.insert({{256, width},
              {257, height},
              {258, 8 * size / (width * height * channels)},
              {259, 1},
              {262, 2},
              {273, 8},
              {277, channels},
              {278, height},
              {279, size}});
  std::string tiff = std::string("II*\0", 4) + littleEndian(8 + size, 4) + samples;
  for (int page = 1; page <= pages; ++page) {
    tiff += littleEndian(all.size(), 2);
    for (const auto& [tag, value] : all) {
      tiff += littleEndian(tag, 2) + littleEndian(4, 2) + littleEndian(1, 4) + littleEndian(value, 4);
    }
    tiff += littleEndian(page < pages ? tiff.size() + 4 : 0, 4);
  }
  return tiff;
}

std::string makeExr(const std::vector<float>& samples) {
  return imageModule().encode(FileFormat::Exr,
                              {static_cast<uint32_t>(samples.size() / 4), 1, PixelFormat::RgbaFloat,
                               reinterpret_cast<const uint8_t*>(samples.data()), 4 * samples.size()});
}

std::vector<std::map<std::string, std::string>> readTable(const std::string& name) {
  std::istringstream lines(readFile(dataFolder() / name));
  std::string header;
  std::getline(lines, header);
  std::vector<std::map<std::string, std::string>> rows;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream columns(header), cells(line);
    rows.emplace_back();
    for (std::string column; columns >> column;) cells >> rows.back()[column];
  }
  return rows;
}

}  // namespace karat::test
