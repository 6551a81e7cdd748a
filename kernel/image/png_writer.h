// Builds a PNG from bands of rows that are compressed independently, on any thread and in any order.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "kernel/image/adler.h"
#include "kernel/image/deflate.h"
#include "kernel/image/png_file.h"

namespace karat {

struct PngBand {
  Buffer<char> chunk;  // a whole IDAT chunk
  Adler32 checksum;    // of the filtered rows
};

// Each row is a PngFilter byte followed by its filtered samples.
PngBand packPngBand(std::span<const uint8_t> filteredRows, const Deflated& deflated);

struct PngLayout {
  uint32_t width = 0;
  uint32_t height = 0;
  PngColourType colourType = PngColourType::Rgba;
  uint8_t bitDepth = 8;
  std::string_view palette;  // R, G, B for each entry
};

std::string assemblePng(const PngLayout& layout, std::span<const PngBand> bands, const ImageText& text = {});

}  // namespace karat
