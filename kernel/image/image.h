// Reading pictures: from a file, from a file's bytes, or from pixels already in memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "kernel/draw/frame.h"
#include "kernel/image/colour_profile.h"

namespace karat {

// A picture that claims more is refused, as OverLimit, before anything is allocated for it.
inline constexpr uint64_t kMostImagePixels = 1'000'000'000;
inline constexpr uint32_t kLongestImageSide = 1'000'000;

// Where a picture comes from. Bytes and frames are borrowed, and must outlive whatever reads them.
struct ImageSource {
  static ImageSource file(const std::filesystem::path& path) { return {path.string(), path}; }
  static ImageSource bytes(std::string_view bytes, std::string name) { return {std::move(name), bytes}; }
  static ImageSource frame(const FrameView& frame, std::string name = "the frame") {
    return {std::move(name), frame};
  }

  std::string name;  // errors begin with it
  std::variant<std::filesystem::path, std::string_view, FrameView> content;
};

// A PNG's text chunks, or an EXR's string attributes. A keyword is 1 to 79 printable ASCII characters, and a
// value is UTF-8.
using ImageText = std::map<std::string, std::string>;

struct ImageInfo {
  uint32_t width = 0;
  uint32_t height = 0;
  PixelFormat format = PixelFormat::Rgba8;  // the narrowest that holds the samples; halves come as floats
  bool premultiplied = false;               // as in EXR, where colour at alpha 0 is light
  ColourProfile profile;
  std::string placement;  // how the file turns or moves its pixels, such as "orientation 6"; mostly empty
  ImageText text;         // the uncompressed chunks that come before the pixels
};

// A frame that borrows `rows` rows of this picture's width and format from `pixels`.
inline FrameView bandAt(const ImageInfo& info, uint32_t rows, const uint8_t* pixels) {
  return {info.width, rows, info.format, pixels, info.width * bytesPerPixel(info.format)};
}

// Gives a picture's rows from the top, in bands. Formats are told by content, never by name. Damage is a
// BadInput error, at the latest when the last row is read. So is a file with frames or channels that one RGBA
// picture cannot hold.
class ImageReader {
 public:
  virtual ~ImageReader() = default;

  const ImageInfo& info() const { return info_; }

  // The next `rows` rows, which must exist. They are decoded into `storage`, which has room for that many
  // without padding, unless they already lie in memory that lasts as long as the reader.
  virtual FrameView read(uint32_t rows, uint8_t* storage) = 0;

 protected:
  ImageInfo info_;
};

// Decodes only the header, so it is the cheap way to a picture's size and text.
std::unique_ptr<ImageReader> openImage(const ImageSource& source);

// The whole picture as straight RGBA8, for scans and for showing. Deeper samples are rounded, and linear
// light is clamped and sRGB-encoded.
Frame decodeRgba8(const ImageSource& source);
Frame readRgba8(ImageReader& unread);

// The whole picture, losing nothing: as it is stored, except that floats are always premultiplied.
Frame decodeAtFullDepth(const ImageSource& source);

// digest() of the picture at its own depth, in bounded memory. Floats that are all halves count as RgbaHalf,
// so that a frame and its EXR agree. It does not cover the colour profile.
std::string digestImage(ImageReader& unread);

// Whether the extension, in any letter case, is that of a format that Karat reads and writes.
bool hasImageExtension(const std::filesystem::path& path);

}  // namespace karat
