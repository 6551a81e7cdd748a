#include "kernel/image/encode.h"

#include <atomic>
#include <cstring>
#include <vector>

#include "kernel/base/allowance.h"
#include "kernel/base/error.h"
#include "kernel/base/parallel.h"
#include "kernel/image/formats.h"
#include "kernel/image/module_loader.h"
#include "kernel/image/png_filters.h"
#include "kernel/image/png_writer.h"
#include "kernel/image/samples.h"

namespace karat {
namespace {

// A thumbnail is one band, so it stays on the calling thread.
constexpr size_t kEncodedBandBytes = size_t{256} << 10;

uint32_t encodedBandRows(const FrameView& frame) { return (kEncodedBandBytes - 1) / frame.rowBytes() + 1; }

bool isOpaqueDeepRow(const uint8_t* row, size_t width) {
  uint8_t alpha = 0xff;
  for (size_t x = 0; x < width; ++x) alpha &= row[8 * x + 6] & row[8 * x + 7];
  return alpha == 0xff;
}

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

bool isOpaque(const FrameView& frame) {
  const auto rowIsOpaque = frame.format == PixelFormat::Rgba8 ? isOpaqueRow : isOpaqueDeepRow;
  std::atomic<bool> opaque = true;
  parallelFor(frame.height, 4 * encodedBandRows(frame), [&](size_t begin, size_t end) {
    for (size_t y = begin; y < end && opaque; ++y) {
      if (!rowIsOpaque(frame.row(y), frame.width)) opaque = false;
    }
  });
  return opaque;
}

class FilteredRows {
 public:
  FilteredRows(const FrameView& band, size_t pixelBytes, PngFilter filter)
      : rowBytes_(1 + pixelBytes * band.width), rows_(band.height), bytes_(rows_ * rowBytes_ + kPngRowSlack) {
    for (uint32_t y = 0; y < rows_; ++y) {
      uint8_t* out = &bytes_[y * rowBytes_];
      if (y > 0 && std::memcmp(band.row(y), band.row(y - 1), band.rowBytes()) == 0) {
        *out = static_cast<uint8_t>(PngFilter::Up);
        std::memset(out + 1, 0, rowBytes_ - 1);
      } else {
        *out = static_cast<uint8_t>(filter);
        (band.format == PixelFormat::Rgba8 ? filterRow : filterDeepRow)(filter, band.row(y), band.width,
                                                                        pixelBytes, out + 1);
      }
    }
  }

  std::span<const uint8_t> all() const { return rows(0, rows_); }
  std::span<const uint8_t> rows(uint32_t top, uint32_t count) const {
    return {&bytes_[top * rowBytes_], count * rowBytes_};
  }

  // The top of the `count` rows with the fewest zeros, by a sparse look.
  uint32_t busiest(uint32_t count) const {
    uint32_t best = 0;
    size_t mostBusy = 0;
    for (uint32_t top = 0; top + count <= rows_; top += count) {
      const std::span<const uint8_t> bytes = rows(top, count);
      size_t busy = 0;
      for (size_t at = 1; at < bytes.size(); at += 47) busy += bytes[at] != 0 ? 1 : 0;
      if (busy > mostBusy) best = top;
      mostBusy = std::max(mostBusy, busy);
    }
    return best;
  }

 private:
  size_t rowBytes_;
  uint32_t rows_;
  Buffer<uint8_t> bytes_;
};

FrameView rowsOf(const FrameView& frame, uint32_t top, uint32_t count) {
  return {frame.width, std::min(count, frame.height - top), frame.format, frame.row(top), frame.stride};
}

// Drawing is quickest to code as differences between neighbours. Text, tiles and gradients are far smaller as
// repeats of unfiltered pixels. A trial on a few rows decides.
PngBand encodeBand(const FrameView& band, size_t pixelBytes) {
  constexpr size_t kTrialBytes = size_t{8} << 10;
  const FilteredRows differences(band, pixelBytes, PngFilter::Sub);
  const ZeroRunCode code(differences.all());

  const uint32_t trialRows = std::min<size_t>(kTrialBytes / band.rowBytes() + 1, band.height);
  const uint32_t trialTop = differences.busiest(trialRows);
  const FilteredRows trial(rowsOf(band, trialTop, trialRows), pixelBytes, PngFilter::None);
  const size_t asDifferences = code.deflate(differences.rows(trialTop, trialRows)).size;
  // Repeats take twice as long to find, so they must save a tenth.
  if (10 * deflateRepeats(trial.all()).size >= 9 * asDifferences) {
    return packPngBand(differences.all(), code.deflate(differences.all()));
  }
  const FilteredRows pixels(band, pixelBytes, PngFilter::None);
  return packPngBand(pixels.all(), deflateRepeats(pixels.all()));
}

void requireEncodable(const FrameView& frame, FileFormat format) {
  requireSizeWithinLimits({frame.width, frame.height});
  if (frame.format == PixelFormat::Rgba8) return;
  if (frame.format != PixelFormat::Rgba16) {
    if (format != FileFormat::Exr) fail(ErrorCode::BadInput, "only EXR can hold a frame of linear light");
  } else if (format != FileFormat::Png && format != FileFormat::Tiff) {
    fail(ErrorCode::BadInput, "only PNG and TIFF can hold a frame of 16-bit integers");
  }
}

}  // namespace

std::string encodePng(const FrameView& frame, const ImageText& text) {
  requireEncodable(frame, FileFormat::Png);
  const bool opaque = isOpaque(frame);
  const size_t sampleBytes = bytesPerPixel(frame.format) / 4;
  const uint32_t bandRows = encodedBandRows(frame);
  std::vector<PngBand> bands((frame.height + bandRows - 1) / bandRows);
  parallelFor(bands.size(), 1, [&](size_t begin, size_t end) {
    for (size_t band = begin; band < end; ++band) {
      checkpoint();
      bands[band] = encodeBand(rowsOf(frame, band * bandRows, bandRows), (opaque ? 3 : 4) * sampleBytes);
    }
  });
  return assemblePng({frame.width, frame.height, opaque ? PngColourType::Rgb : PngColourType::Rgba,
                      static_cast<uint8_t>(8 * sampleBytes)},
                     bands, text);
}

void requireImageExtension(const std::filesystem::path& name) {
  if (!formatOfName(name)) {
    fail(ErrorCode::BadInput, "{}: the name must end in .png, .exr, .tif, .tiff, .jpg, .jpeg or .webp",
         name.string());
  }
}

std::string encodeImage(const FrameView& frame, const std::filesystem::path& name) {
  requireImageExtension(name);
  const FileFormat format = *formatOfName(name);
  requireEncodable(frame, format);
  if (format == FileFormat::Png) return encodePng(frame);

  Frame converted;
  if (format == FileFormat::Exr && frame.format == PixelFormat::Rgba8)
    converted = toLinearPremultiplied(frame);
  if (format == FileFormat::Jpeg) converted = overWhite(frame);
  try {
    return imageModule().encode(format, converted.pixels.empty() ? frame : converted.view());
  } catch (const Error& error) {
    throw error.within(name.string());
  }
}

}  // namespace karat
