#include "kernel/image/encode.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "kernel/base/allowance.h"
#include "kernel/base/error.h"
#include "kernel/base/parallel.h"
#include "kernel/image/formats.h"
#include "kernel/image/module_loader.h"
#include "kernel/image/png_band.h"
#include "kernel/image/png_filters.h"
#include "kernel/image/samples.h"
#include "kernel/image/web_formats.h"

namespace karat {
namespace {

// A thumbnail is one band, so it stays on the calling thread. A wide picture's band still has rows to repeat.
uint32_t encodedBandRows(const FrameView& frame) {
  const auto rowsIn = [&](size_t bytes) { return static_cast<uint32_t>((bytes - 1) / frame.rowBytes() + 1); };
  return std::clamp(32U, rowsIn(size_t{512} << 10), rowsIn(size_t{1} << 20));
}

bool isOpaqueDeepRow(const uint8_t* row, size_t width) {
  uint8_t alpha = 0xff;
  for (size_t x = 0; x < width; ++x) alpha &= row[8 * x + 6] & row[8 * x + 7];
  return alpha == 0xff;
}

bool areOpaque(const FrameView& rows, uint32_t step) {
  const auto rowIsOpaque = rows.format == PixelFormat::Rgba8 ? isOpaqueRow : isOpaqueDeepRow;
  for (uint32_t y = 0; y < rows.height; y += step) {
    if (!rowIsOpaque(rows.row(y), rows.width)) return false;
  }
  return true;
}

// Empty if 3 channels turn out to be too few.
std::vector<PngBand> encodeBands(const FrameView& frame, uint32_t channels) {
  const uint32_t bandRows = encodedBandRows(frame);
  std::vector<PngBand> bands((frame.height + bandRows - 1) / bandRows);
  std::atomic<bool> suits = true;
  parallelFor(bands.size(), 1, [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end && suits; ++index) {
      checkpoint();
      const auto top = static_cast<uint32_t>(index * bandRows);
      const FrameView band{frame.width, std::min(bandRows, frame.height - top), frame.format, frame.row(top),
                           frame.stride};
      if (channels == 3 && !areOpaque(band, 1)) suits = false;
      if (suits) bands[index] = encodePngBand(band, channels);
    }
  });
  if (!suits) bands.clear();
  return bands;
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
  // A few rows are seldom wrong about the rest, and looking at all would be one more pass over memory.
  std::vector<PngBand> bands;
  if (areOpaque(frame, 61)) bands = encodeBands(frame, 3);
  const bool opaque = !bands.empty();
  if (!opaque) bands = encodeBands(frame, 4);
  return assemblePng({frame.width, frame.height, opaque ? PngColourType::Rgb : PngColourType::Rgba,
                      static_cast<uint8_t>(2 * bytesPerPixel(frame.format))},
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
  try {
    if (format == FileFormat::Jpeg) return encodeJpeg(frame);
    if (format == FileFormat::Webp) return encodeStillWebp(frame);
    const bool converts = format == FileFormat::Exr && frame.format == PixelFormat::Rgba8;
    return imageModule().encode(format, converts ? toLinearPremultiplied(frame).view() : frame);
  } catch (const Error& error) {
    throw error.within(name.string());
  }
}

}  // namespace karat
