// PNG's row filters, in vector code. Unfiltered rows are always RGBA8.
#pragma once

#include <cstddef>
#include <cstdint>

namespace karat {

enum class PngFilter : uint8_t { None = 0, Sub = 1, Up = 2, Average = 3, Paeth = 4 };

// Filtered rows are read and written in whole vectors, so their buffers need this much room at the end.
inline constexpr size_t kPngRowSlack = 64;

// Only None and Sub, which need no other row. `filtered` gets `channels` bytes a pixel.
void filterRow(PngFilter filter, const uint8_t* row, size_t width, size_t channels, uint8_t* filtered);

bool isOpaqueRow(const uint8_t* row, size_t width);

}  // namespace karat
