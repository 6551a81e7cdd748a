#include "kernel/image/image.h"

#include <algorithm>
#include <fstream>
#include <utility>
#include <vector>

#include "kernel/base/error.h"
#include "kernel/base/file.h"
#include "kernel/draw/digest.h"
#include "kernel/image/formats.h"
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
  }

  FrameView read(uint32_t rows, uint8_t* /*storage*/) override {
    FrameView band = unread_;
    band.pixels = unread_.row(std::exchange(nextRow_, nextRow_ + rows));
    band.height = rows;
    return band;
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

}  // namespace

std::unique_ptr<ImageReader> openImage(const ImageSource& source) {
  return std::make_unique<NamedReader>(source);
}

Frame decodeRgba8(const ImageSource& source) { return readRgba8(*openImage(source)); }

Frame readRgba8(ImageReader& unread) {
  const ImageInfo& info = unread.info();
  Frame frame = Frame::allocate(info.width, info.height);
  const auto convert = [&](uint32_t top, const FrameView& band) {
    for (uint32_t y = 0; y < band.height; ++y) convertRowToRgba8(info, band.row(y), frame.row(top + y));
  };
  if (info.format != PixelFormat::Rgba8) {
    forEachBand(unread, convert);
  } else if (const FrameView whole = unread.read(info.height, frame.row(0));
             whole.pixels != frame.row(0) || info.premultiplied) {
    convert(0, whole);
  }
  return frame;
}

std::string digestImage(ImageReader& unread) {
  const ImageInfo& info = unread.info();
  std::vector<uint64_t> rowHashes(info.height);
  forEachBand(unread, [&](uint32_t top, const FrameView& band) {
    hashRows(band, std::span(rowHashes).subspan(top, band.height));
  });
  return combineRowHashes(info.width, info.format, rowHashes);
}

}  // namespace karat
