#include "kernel/image/encode.h"

#include <atomic>
#include <vector>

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

bool isOpaque(const FrameView& frame) {
  std::atomic<bool> opaque = true;
  parallelFor(frame.height, 4 * encodedBandRows(frame), [&](size_t begin, size_t end) {
    for (size_t y = begin; y < end && opaque; ++y) {
      if (!isOpaqueRow(frame.row(y), frame.width)) opaque = false;
    }
  });
  return opaque;
}

PngBand encodeBand(const FrameView& frame, uint32_t top, uint32_t rows, size_t channels) {
  const size_t rowBytes = 1 + channels * frame.width;
  Buffer<uint8_t> filtered(rows * rowBytes + kPngRowSlack);
  const std::vector<uint8_t> zeros(frame.rowBytes());
  for (uint32_t y = top; y < top + rows; ++y) {
    uint8_t* out = filtered.data() + (y - top) * rowBytes;
    *out = static_cast<uint8_t>(PngFilter::Up);
    subtractRow(frame.row(y), y > 0 ? frame.row(y - 1) : zeros.data(), frame.width, channels, out + 1);
  }
  return compressPngBand({filtered.data(), rows * rowBytes});
}

void requireEncodable(const FrameView& frame) {
  requireSizeWithinLimits({frame.width, frame.height});
  if (frame.format != PixelFormat::Rgba8) fail(ErrorCode::BadInput, "only RGBA8 frames can be encoded");
}

}  // namespace

std::string encodePng(const FrameView& frame, const ImageText& text) {
  requireEncodable(frame);
  const bool opaque = isOpaque(frame);
  const uint32_t bandRows = encodedBandRows(frame);
  std::vector<PngBand> bands((frame.height + bandRows - 1) / bandRows);
  parallelFor(bands.size(), 1, [&](size_t begin, size_t end) {
    for (size_t band = begin; band < end; ++band) {
      const uint32_t top = band * bandRows;
      bands[band] = encodeBand(frame, top, std::min(bandRows, frame.height - top), opaque ? 3 : 4);
    }
  });
  return assemblePng({frame.width, frame.height, opaque ? PngColourType::Rgb : PngColourType::Rgba}, bands,
                     text);
}

void requireImageExtension(const std::filesystem::path& name) {
  if (!formatOfName(name)) {
    fail(ErrorCode::BadInput, "{}: the name must end in .png, .exr, .tif, .tiff, .jpg, .jpeg or .webp",
         name.string());
  }
}

std::string encodeImage(const FrameView& frame, const std::filesystem::path& name) {
  requireImageExtension(name);
  requireEncodable(frame);
  const FileFormat format = *formatOfName(name);
  if (format == FileFormat::Png) return encodePng(frame);

  Frame converted;
  if (format == FileFormat::Exr) converted = toLinearPremultiplied(frame);
  if (format == FileFormat::Jpeg) converted = overWhite(frame);
  try {
    return imageModule().encode(format, converted.pixels.empty() ? frame : converted.view());
  } catch (const Error& error) {
    throw error.within(name.string());
  }
}

}  // namespace karat
