#include "kernel/image/png_band.h"

#include <cstring>
#include <optional>

#include "kernel/image/pixel_repeats.h"
#include "kernel/image/png_filters.h"

namespace karat {
namespace {

// As filterRow, for 16-bit samples, which a PNG stores with the high byte first.
void filterDeepRow(PngFilter filter, const uint8_t* row, size_t width, size_t pixelBytes, uint8_t* filtered) {
  constexpr uint64_t kLowBytes = 0x00ff00ff00ff00ff;
  constexpr uint64_t kTopBits = 0x8080808080808080;
  uint64_t left = 0;
  for (size_t x = 0; x < width; ++x) {
    uint64_t pixel = 0;
    std::memcpy(&pixel, row + 8 * x, sizeof pixel);
    pixel = (pixel & kLowBytes) << 8 | (pixel >> 8 & kLowBytes);
    // Eight subtractions of bytes, none of which borrows from the next.
    const uint64_t difference = ((pixel | kTopBits) - (left & ~kTopBits)) ^ (~(pixel ^ left) & kTopBits);
    std::memcpy(filtered + pixelBytes * x, &difference, sizeof difference);
    if (filter == PngFilter::Sub) left = pixel;
  }
}

// Rows are filtered as they are needed.
class FilteredRows {
 public:
  FilteredRows(const FrameView& band, uint32_t channels)
      : band_(band),
        pixelBytes_(channels * bytesPerPixel(band.format) / 4),
        rowBytes_(1 + pixelBytes_ * band.width),
        bytes_(band.height * rowBytes_ + kPngRowSlack) {}

  // A row that equals the one above becomes zeros instead, and then this returns false.
  bool filter(uint32_t y, PngFilter filter) {
    uint8_t* const out = &bytes_[y * rowBytes_];
    const bool differs = y == 0 || std::memcmp(band_.row(y), band_.row(y - 1), band_.rowBytes()) != 0;
    *out = static_cast<uint8_t>(differs ? filter : PngFilter::Up);
    if (differs) {
      (band_.format == PixelFormat::Rgba8 ? filterRow : filterDeepRow)(filter, band_.row(y), band_.width,
                                                                       pixelBytes_, out + 1);
    } else {
      std::memset(out + 1, 0, rowBytes_ - 1);
    }
    std::memset(out + rowBytes_, 0, kPngRowSlack);
    return differs;
  }

  std::span<const uint8_t> all() const { return {bytes_.data(), band_.height * rowBytes_}; }

  // Filters the rows from `top` on.
  Differences differences(uint32_t top) {
    for (uint32_t y = top; y < band_.height; ++y) filter(y, PngFilter::Sub);
    Differences rows{all().subspan(top * rowBytes_)};
    if (band_.format == PixelFormat::Rgba8)
      rows.pixels = {band_.width, band_.height - top, band_.format, band_.row(top), band_.stride};
    return rows;
  }

 private:
  FrameView band_;
  size_t pixelBytes_;
  size_t rowBytes_;
  Buffer<uint8_t> bytes_;
};

// Drawing is quickest to code as differences between neighbours. Text, tiles and gradients are far smaller as
// repeats of unfiltered pixels. So a band begins as repeats, and its first busy rows decide whether it goes
// on so.
std::optional<PngBand> tryAsRepeats(const FrameView& band, uint32_t channels) {
  FilteredRows rows(band, channels);
  RepeatCoder coder(rows.all(), band.width, channels);
  uint32_t y = 0;
  const auto addRowsWith = [&](size_t changes) {
    for (size_t seen = 0; seen < changes && y < band.height; ++y)
      seen += coder.addRow(rows.filter(y, PngFilter::None) ? band.row(y) : nullptr);
  };
  // The first have little to repeat, so they do not count.
  addRowsWith(1000);
  const uint32_t top = y;
  const uint64_t bitsBefore = coder.bits();
  addRowsWith(1500);
  if (y < band.height) {
    FilteredRows trial({band.width, y, band.format, band.pixels, band.stride}, channels);
    // Repeats take three times as long, so they must save a ninth.
    if (9 * coder.bits() >= 9 * bitsBefore + 8 * bitsAsZeroRuns(trial.differences(top))) return std::nullopt;
    addRowsWith(SIZE_MAX);
  }
  return packPngBand(rows.all(), std::move(coder).finish());
}

}  // namespace

PngBand encodePngBand(const FrameView& band, uint32_t channels) {
  if (band.format == PixelFormat::Rgba8) {
    if (std::optional<PngBand> packed = tryAsRepeats(band, channels)) return std::move(*packed);
  }
  FilteredRows rows(band, channels);
  return packPngBand(rows.all(), deflateZeroRuns(rows.differences(0)));
}

}  // namespace karat
