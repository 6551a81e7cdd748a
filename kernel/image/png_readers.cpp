#include "kernel/image/png_readers.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "kernel/base/allowance.h"
#include "kernel/image/libspng.h"
#include "kernel/image/png_inflater.h"
#include "kernel/image/png_unfilter.h"

namespace karat {
namespace {

// Large enough to spread ISA-L's cost for each call, and small enough to stay in the L2 cache.
constexpr size_t kInflatedBytes = size_t{128} << 10;

class FastPngReader : public ImageReader {
 public:
  explicit FastPngReader(PngFile png)
      : chunks_(std::move(png.pixelChunks)),
        channels_(png.colourType == PngColourType::Rgba ? 4 : 3),
        filteredRowBytes_(1 + channels_ * png.info.width),
        batchRows_(std::min<size_t>(std::max<size_t>(kInflatedBytes / filteredRowBytes_ / 4, 1) * 4,
                                    png.info.height)),
        rowsLeft_(png.info.height),
        inflater_(chunks_),
        filtered_(batchRows_ * filteredRowBytes_ + kPngRowSlack),
        lastRow_(size_t{4} * png.info.width) {
    info_ = std::move(png.info);
  }

  FrameView read(uint32_t rows, uint8_t* storage) override {
    const uint8_t* above = lastRow_.data();
    for (size_t y = 0; y < rows; above = storage + (y - 1) * lastRow_.size()) {
      if (next_ == end_) inflateBatch();
      const size_t count = std::min(rows - y, static_cast<size_t>(end_ - next_) / filteredRowBytes_);
      unfilterRows(next_, count, channels_, above, info_.width, storage + y * lastRow_.size());
      next_ += count * filteredRowBytes_;
      y += count;
    }
    std::memmove(lastRow_.data(), above, lastRow_.size());
    return bandAt(info_, rows, storage);
  }

 private:
  void inflateBatch() {
    checkpoint();
    const size_t rows = std::min(batchRows_, rowsLeft_);
    const size_t bytes = rows * filteredRowBytes_;
    if (inflater_.readSome(filtered_.data(), bytes) < bytes) failAsDamagedPng("its pixel data ends early");
    rowsLeft_ -= rows;
    if (rowsLeft_ == 0) inflater_.requireEnd();
    next_ = filtered_.data();
    end_ = next_ + bytes;
    for (const uint8_t* row = next_; row < end_; row += filteredRowBytes_) {
      if (*row > static_cast<uint8_t>(PngFilter::Paeth)) failAsDamagedPng("a row has an unknown filter");
    }
  }

  std::vector<std::string_view> chunks_;
  size_t channels_;
  size_t filteredRowBytes_;
  size_t batchRows_;
  size_t rowsLeft_;
  PngInflater inflater_;
  Buffer<uint8_t> filtered_;
  const uint8_t* next_ = nullptr;
  const uint8_t* end_ = nullptr;
  std::vector<uint8_t> lastRow_;
};

class GeneralPngReader : public ImageReader {
 public:
  explicit GeneralPngReader(PngFile png)
      : png_(std::move(png)), decoder_(KARAT_SPNG(spng_ctx_new)(0), KARAT_SPNG(spng_ctx_free)) {
    if (!decoder_) throw std::bad_alloc();
    info_ = png_.info;
    spng_ihdr header{};
    check(KARAT_SPNG(spng_set_png_buffer)(decoder_.get(), png_.bytes.data(), png_.bytes.size()));
    check(KARAT_SPNG(spng_get_ihdr)(decoder_.get(), &header));
    // Compressed text is of no use here, and could expand a thousandfold.
    check(KARAT_SPNG(spng_set_chunk_limits)(decoder_.get(), size_t{64} << 20, size_t{256} << 20));
  }

  FrameView read(uint32_t rows, uint8_t* storage) override {
    if (nextRow_ == 0) start();
    const uint32_t first = std::exchange(nextRow_, nextRow_ + rows);
    if (png_.interlaced) return bandAt(info_, rows, whole_.row(first));

    const FrameView band = bandAt(info_, rows, storage);
    for (uint32_t y = 0; y < rows; ++y) {
      checkpoint();
      const int status = KARAT_SPNG(spng_decode_row)(decoder_.get(), storage + y * band.stride, band.stride);
      if (status != SPNG_EOI) check(status);
    }
    return band;
  }

 private:
  static void check(int status) {
    if (status != 0) failAsDamagedPng(KARAT_SPNG(spng_strerror)(status));
  }

  // libspng stops at the last row, which may be short of the stream's checksum.
  void verifyStream() const {
    PngInflater inflater(png_.pixelChunks);
    Buffer<uint8_t> discarded(kInflatedBytes);
    // More than the rows and their filter bytes can take up, at any depth and interlacing.
    const size_t most = (bytesPerPixel(info_.format) * info_.width + 2) * (info_.height + 8);
    for (size_t size = 0; size < most; size += discarded.size()) {
      checkpoint();
      if (inflater.readSome(discarded.data(), discarded.size()) < discarded.size()) break;
    }
    inflater.requireEnd();
  }

  void start() {
    verifyStream();
    const int format = info_.format == PixelFormat::Rgba16 ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8;
    if (png_.interlaced) whole_ = Frame::allocate(info_.width, info_.height, info_.format);
    check(KARAT_SPNG(spng_decode_image)(decoder_.get(), whole_.pixels.data(), whole_.pixels.size(), format,
                                        SPNG_DECODE_TRNS | (png_.interlaced ? 0 : SPNG_DECODE_PROGRESSIVE)));
  }

  PngFile png_;
  std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> decoder_;
  Frame whole_;
  uint32_t nextRow_ = 0;
};

}  // namespace

bool suitsFastReader(const PngFile& png) {
  return png.bitDepth == 8 && !png.interlaced && !png.hasTransparencyChunk &&
         (png.colourType == PngColourType::Rgb || png.colourType == PngColourType::Rgba);
}

std::unique_ptr<ImageReader> openFastPng(PngFile png) {
  return std::make_unique<FastPngReader>(std::move(png));
}

std::unique_ptr<ImageReader> openGeneralPng(PngFile png) {
  return std::make_unique<GeneralPngReader>(std::move(png));
}

}  // namespace karat
