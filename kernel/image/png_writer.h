// Builds a PNG from bands of rows that are compressed independently, on any thread and in any order.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "kernel/image/png_file.h"

namespace karat {

struct PngBand {
  std::string chunk;      // a whole IDAT chunk
  uint32_t checksum = 1;  // Adler-32 of the filtered rows
  size_t filteredBytes = 0;
};

// Each row is a PngFilter byte followed by its filtered samples.
PngBand compressPngBand(std::span<const uint8_t> filteredRows);

struct PngLayout {
  uint32_t width = 0;
  uint32_t height = 0;
  PngColourType colourType = PngColourType::Rgba;
  uint8_t bitDepth = 8;
  std::string_view palette;  // R, G, B for each entry
};

std::string assemblePng(const PngLayout& layout, std::span<const PngBand> bands, const ImageText& text = {});

}  // namespace karat
