// Draws the picture of a comparison. It is a PNG with a palette, which has a quarter of the bytes to
// compress.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "kernel/image/png_writer.h"
#include "oracle/compare/picture_pair.h"

namespace karat {

// Consecutive rows, as wide as the wider picture.
class DiffBand {
 public:
  DiffBand(const PicturePair& pair, uint32_t rows);

  // `marks` is empty for a row in which every pixel is Same.
  void addRow(uint32_t y, std::span<const Mark> marks);
  PngBand compress() const { return packPngBand(filtered_, deflateZeroRuns({filtered_})); }

 private:
  const PicturePair& pair_;
  uint32_t width_;
  Buffer<uint8_t> filtered_;
  uint8_t* next_;
  std::vector<uint8_t> entries_;  // of one row, after the zero that its first is filtered by
};

std::string assembleDiff(const PicturePair& pair, std::span<const PngBand> bands);

}  // namespace karat
