#include "kernel/image/image.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <utility>
#include <vector>

#include "kernel/base/error.h"
#include "kernel/base/file.h"
#include "kernel/base/parallel.h"
#include "kernel/draw/digest.h"
#include "kernel/image/formats.h"
#include "kernel/image/half.h"
#include "kernel/image/module_loader.h"
#include "kernel/image/png_readers.h"
#include "kernel/image/samples.h"

namespace karat {
namespace {

class FrameReader : public ImageReader {
 public:
  explicit FrameReader(const FrameView& frame) : unread_(frame) {
    info_ = {frame.width, frame.height, frame.format};
    requireSizeWithinLimits(info_);
    if (frame.format != PixelFormat::RgbaHalf) return;
    info_.format = PixelFormat::RgbaFloat;
    info_.premultiplied = true;
    info_.profile.gamma = 1;
  }

  FrameView read(uint32_t rows, uint8_t* storage) override {
    FrameView band = unread_;
    band.pixels = unread_.row(std::exchange(nextRow_, nextRow_ + rows));
    band.height = rows;
    if (band.format != PixelFormat::RgbaHalf) return band;

    uint8_t* out = storage;
    for (uint32_t y = 0; y < rows; ++y) {
      const uint8_t* const row = band.row(y);
      for (size_t at = 0, end = band.rowBytes(); at < end; at += 2, out += 4) {
        const float sample = floatFromHalf(static_cast<uint16_t>(row[at] | row[at + 1] << 8));
        std::memcpy(out, &sample, sizeof sample);
      }
    }
    return bandAt(info_, rows, storage);
  }

 private:
  FrameView unread_;
  uint32_t nextRow_ = 0;
};

std::unique_ptr<ImageReader> openBytes(std::string_view bytes) {
  const FileFormat format = formatOfContent(bytes);
  if (format != FileFormat::Png) return openWithModule(format, bytes);
  PngFile png = parsePng(bytes);
  return (suitsFastReader(png) ? openFastPng : openGeneralPng)(std::move(png));
}

// A string's fresh pages cost four times what reading them does, so a large file goes into a Buffer.
class FileBytes {
 public:
  std::string_view read(const std::filesystem::path& path) {
    std::error_code notRegular;
    const uintmax_t size = std::filesystem::file_size(path, notRegular);
    if (!notRegular && size >= (1U << 20) && size <= (1U << 30)) {
      large_ = Buffer<char>(size);
      if (std::ifstream(path, std::ios::binary).read(large_.data(), static_cast<std::streamsize>(size))) {
        return {large_.data(), size};
      }
    }
    return other_ = readFile(path);
  }

 private:
  Buffer<char> large_;
  std::string other_;
};

// Keeps a file's bytes alive for its decoder, and puts the picture's name on the decoder's errors.
class NamedReader : public ImageReader {
 public:
  explicit NamedReader(const ImageSource& source) : name_(source.name) {
    const auto* path = std::get_if<std::filesystem::path>(&source.content);
    const std::string_view fileBytes = path ? file_.read(*path) : "";
    decoder_ = named([&]() -> std::unique_ptr<ImageReader> {
      if (const auto* frame = std::get_if<FrameView>(&source.content))
        return std::make_unique<FrameReader>(*frame);
      return openBytes(path ? fileBytes : std::get<std::string_view>(source.content));
    });
    info_ = decoder_->info();
  }

  FrameView read(uint32_t rows, uint8_t* storage) override {
    return named([&] { return decoder_->read(rows, storage); });
  }

 private:
  template <typename Work>
  std::invoke_result_t<Work> named(Work work) const {
    try {
      return work();
    } catch (const Error& error) {
      throw error.within(name_);
    }
  }

  std::string name_;
  FileBytes file_;
  std::unique_ptr<ImageReader> decoder_;
};

// Calls visit(top, band) from the first row to the last.
template <typename Visit>
void forEachBand(ImageReader& reader, Visit visit) {
  constexpr size_t kBandBytes = size_t{256} << 10;
  const ImageInfo& info = reader.info();
  const size_t rowBytes = info.width * bytesPerPixel(info.format);
  const auto bandRows = static_cast<uint32_t>(std::clamp<size_t>(kBandBytes / rowBytes, 1, info.height));
  Buffer<uint8_t> storage(bandRows * rowBytes);
  for (uint32_t top = 0; top < info.height; top += bandRows) {
    visit(top, reader.read(std::min(bandRows, info.height - top), storage.data()));
  }
}

// False if a sample is not a half.
bool narrowToHalves(const FrameView& band, Frame& halves) {
  for (uint32_t y = 0; y < band.height; ++y) {
    for (size_t sample = 0; sample < size_t{4} * band.width; ++sample) {
      float value = 0;
      std::memcpy(&value, band.row(y) + sample * sizeof value, sizeof value);
      const std::optional<uint16_t> half = exactHalf(value);
      if (!half) return false;
      std::memcpy(halves.row(y) + sample * sizeof *half, &*half, sizeof *half);
    }
  }
  return true;
}

void readRgba8Into(ImageReader& unread, Frame& frame, uint32_t firstRow) {
  forEachBand(unread, [&](uint32_t top, const FrameView& band) {
    for (uint32_t y = 0; y < band.height; ++y)
      convertRowToRgba8(unread.info(), band.row(y), frame.row(firstRow + top + y));
  });
}

// Rows in memory need not be read in order.
Frame narrowInParallel(const FrameView& deep) {
  Frame frame = Frame::allocate(deep.width, deep.height);
  parallelFor(deep.height, (size_t{1} << 16) / deep.width + 1, [&](size_t begin, size_t end) {
    const auto top = static_cast<uint32_t>(begin);
    FrameReader rows(
        {deep.width, static_cast<uint32_t>(end - begin), deep.format, deep.row(top), deep.stride});
    readRgba8Into(rows, frame, top);
  });
  return frame;
}

}  // namespace

std::unique_ptr<ImageReader> openImage(const ImageSource& source) {
  return std::make_unique<NamedReader>(source);
}

Frame decodeRgba8(const ImageSource& source) {
  const std::unique_ptr<ImageReader> reader = openImage(source);
  const auto* frame = std::get_if<FrameView>(&source.content);
  return frame && frame->format != PixelFormat::Rgba8 ? narrowInParallel(*frame) : readRgba8(*reader);
}

Frame readRgba8(ImageReader& unread) {
  const ImageInfo& info = unread.info();
  Frame frame = Frame::allocate(info.width, info.height);
  if (info.format != PixelFormat::Rgba8) {
    readRgba8Into(unread, frame, 0);
  } else if (const FrameView whole = unread.read(info.height, frame.row(0));
             whole.pixels != frame.row(0) || info.premultiplied) {
    for (uint32_t y = 0; y < whole.height; ++y) convertRowToRgba8(info, whole.row(y), frame.row(y));
  }
  return frame;
}

Frame decodeAtFullDepth(const ImageSource& source) {
  const std::unique_ptr<ImageReader> reader = openImage(source);
  const ImageInfo& info = reader->info();
  Frame frame = Frame::allocate(info.width, info.height, info.format);
  forEachBand(*reader, [&](uint32_t top, const FrameView& band) {
    for (uint32_t y = 0; y < band.height; ++y) {
      if (info.format == PixelFormat::RgbaFloat) {
        widenRow(info, band.row(y), info.format, true, frame.row(top + y));
      } else {
        std::memcpy(frame.row(top + y), band.row(y), band.rowBytes());
      }
    }
  });
  return frame;
}

std::string digestImage(ImageReader& unread) {
  const ImageInfo& info = unread.info();
  std::vector<uint64_t> rowHashes(info.height);
  bool allHalves = info.format == PixelFormat::RgbaFloat;
  std::vector<uint64_t> halfRowHashes(allHalves ? info.height : 0);
  forEachBand(unread, [&](uint32_t top, const FrameView& band) {
    hashRows(band, std::span(rowHashes).subspan(top, band.height));
    if (!allHalves) return;
    Frame halves = Frame::allocate(band.width, band.height, PixelFormat::RgbaHalf);
    allHalves = narrowToHalves(band, halves);
    if (allHalves) hashRows(halves.view(), std::span(halfRowHashes).subspan(top, band.height));
  });
  if (allHalves) return combineRowHashes(info.width, PixelFormat::RgbaHalf, halfRowHashes);
  return combineRowHashes(info.width, info.format, rowHashes);
}

}  // namespace karat
