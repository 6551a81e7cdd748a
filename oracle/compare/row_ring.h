// A sliding window over a picture's rows, so that memory does not grow with its height.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "kernel/image/image.h"

namespace karat {

// The form in which both pictures' samples are compared: the deeper of the two.
struct Depth {
  PixelFormat format = PixelFormat::Rgba8;
  bool premultiplied = false;

  static Depth holding(const ImageInfo& a, const ImageInfo& b);
  uint32_t bits() const { return 2 * bytesPerPixel(format); }
  double fullScale() const { return format == PixelFormat::RgbaFloat ? 1 : (1U << bits()) - 1; }
};

class RowRing {
 public:
  // Keeps the last `capacity` rows that were loaded. shown() needs `withShown`.
  RowRing(std::unique_ptr<ImageReader> reader, uint32_t capacity, Depth depth, bool withShown);

  const ImageInfo& info() const { return reader_->info(); }

  // Decodes up to row `end`, or the last. Other threads may meanwhile read the rows that it does not evict.
  void loadUpTo(uint32_t end);

  const uint8_t* exact(uint32_t y) const { return rows_[y % rows_.size()].exact; }
  // As straight RGBA8.
  const uint8_t* shown(uint32_t y) const { return rows_[y % rows_.size()].shown; }

 private:
  struct Row {
    const uint8_t* exact;
    const uint8_t* shown;
  };

  std::unique_ptr<ImageReader> reader_;
  Depth depth_;
  std::vector<Row> rows_;
  Frame decoded_;
  Frame widened_;   // empty if the file is already at the depth
  Frame narrowed_;  // empty if the file is already straight RGBA8, or nothing is shown
  uint32_t loaded_ = 0;
};

}  // namespace karat
