#include "oracle/compare/row_ring.h"

#include <algorithm>
#include <utility>

#include "kernel/image/samples.h"

namespace karat {

Depth Depth::holding(const ImageInfo& a, const ImageInfo& b) {
  // Premultiplying one side would round away differences in anything but floats.
  if (a.premultiplied != b.premultiplied) return {PixelFormat::RgbaFloat, true};
  return {bytesPerPixel(a.format) > bytesPerPixel(b.format) ? a.format : b.format, a.premultiplied};
}

RowRing::RowRing(std::unique_ptr<ImageReader> reader, uint32_t capacity, Depth depth, bool withShown)
    : reader_(std::move(reader)), depth_(depth), rows_(std::min(capacity, info().height)) {
  const auto allocate = [&](PixelFormat format) {
    return Frame::allocate(info().width, rows_.size(), format);
  };
  decoded_ = allocate(info().format);
  if (info().format != depth.format || info().premultiplied != depth.premultiplied)
    widened_ = allocate(depth.format);
  if (withShown && (info().format != PixelFormat::Rgba8 || info().premultiplied)) {
    narrowed_ = allocate(PixelFormat::Rgba8);
  }
}

void RowRing::loadUpTo(uint32_t end) {
  end = std::min(end, info().height);
  while (loaded_ < end) {
    const uint32_t first = loaded_ % rows_.size();
    const FrameView band =
        reader_->read(std::min<uint32_t>(end - loaded_, rows_.size() - first), decoded_.row(first));
    for (uint32_t y = 0, slot = first; y < band.height; ++y, ++slot) {
      rows_[slot] = {band.row(y), band.row(y)};
      if (!widened_.pixels.empty()) {
        widenRow(info(), band.row(y), depth_.format, depth_.premultiplied, widened_.row(slot));
        rows_[slot].exact = widened_.row(slot);
      }
      if (!narrowed_.pixels.empty()) {
        convertRowToRgba8(info(), band.row(y), narrowed_.row(slot));
        rows_[slot].shown = narrowed_.row(slot);
      }
    }
    loaded_ += band.height;
  }
}

}  // namespace karat
