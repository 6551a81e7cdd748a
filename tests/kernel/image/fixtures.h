// Pictures and files for tests. The files are written by plain code that shares no logic with Karat's
// encoders.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernel/image/image.h"
#include "kernel/image/png_file.h"

namespace karat::test {

// Colours are 0xRRGGBBAA.
Frame solidFrame(uint32_t width, uint32_t height, uint32_t colour);
void paint(Frame& frame, uint32_t x, uint32_t y, uint32_t width, uint32_t height, uint32_t colour);
// Boxes, flat or noisy, on a flat ground.
Frame patchworkFrame(uint32_t width, uint32_t height, uint32_t seed, bool opaque);

std::string bytesOf(const Frame& frame);
// Every row at the file's own depth, read `bandRows` at a time.
std::string readAll(ImageReader& reader, uint32_t bandRows = 7);
std::string readAll(std::string_view file);

struct PngRecipe {
  uint32_t width = 0;
  uint32_t height = 0;
  std::string samples;  // big-endian, without filter bytes
  PngColourType colourType = PngColourType::Rgba;
  uint8_t bitDepth = 8;
  std::vector<std::pair<std::string, std::string>> chunks;  // before the pixels
  std::vector<uint8_t> filters{0};                          // taken in turn
  size_t chunkBytes = 1 << 20;
  int level = 6;
};

PngRecipe recipeFor(const Frame& frame, PngColourType rgbOrRgba = PngColourType::Rgba);
std::string filteredRows(const PngRecipe& recipe);
std::string zlibCompressed(const std::string& bytes, int level = 6);
// With right chunk checksums, whatever the stream holds.
std::string pngAround(const PngRecipe& recipe, const std::string& zlibStream);
std::string makePng(const PngRecipe& recipe);
std::string makeInterlacedPng(const Frame& frame);
std::string bigEndian(uint32_t value);

// RGBA8 from libspng alone, or nothing if it refuses.
std::optional<std::string> decodeWithLibspng(const std::string& png);

// The data of an iCCP chunk, for sRGB's curve with sRGB's or Display P3's primaries.
std::string iccChunk(bool displayP3, const char* label);

// An uncompressed little-endian RGB TIFF. `tags` add to or replace the usual ones.
std::string makeTiff(uint32_t width, uint32_t height, uint32_t channels, const std::string& samples,
                     const std::map<uint16_t, uint32_t>& tags = {}, int pages = 1);

// A one-row EXR of RGBA floats.
std::string makeExr(const std::vector<float>& samples);

// The rows of a tab-separated table in the sample data, by column name.
std::vector<std::map<std::string, std::string>> readTable(const std::string& name);

}  // namespace karat::test
