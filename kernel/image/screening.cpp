#include "kernel/image/screening.h"

#include "kernel/base/error.h"

namespace karat {
namespace {

// Zero past the end.
uint32_t numberAt(std::string_view bytes, size_t at, size_t size, bool bigEndian = true) {
  if (at + size > bytes.size()) return 0;
  uint32_t value = 0;
  for (size_t i = 0; i < size; ++i)
    value = value << 8 | static_cast<uint8_t>(bytes[at + (bigEndian ? i : size - 1 - i)]);
  return value;
}

// Merely opening a progressive JPEG allocates for all of its pixels.
void screenJpeg(std::string_view bytes) {
  constexpr uint32_t kStartOfScan = 0xda;
  // Decoders skip padding and stray bytes between segments.
  for (size_t at = 2; (at = bytes.find('\xff', at)) != std::string_view::npos;) {
    const uint32_t marker = numberAt(bytes, at + 1, 1);
    const bool startsFrame = marker >> 4 == 0xc && marker != 0xc4 && marker != 0xc8 && marker != 0xcc;
    if (startsFrame && at + 9 <= bytes.size()) {
      return requireSizeWithinLimits({numberAt(bytes, at + 7, 2), numberAt(bytes, at + 5, 2)});
    }
    if (marker == kStartOfScan) return;
    const bool hasLength = marker >= 0xc0 && marker != 0xff && marker >> 3 != 0xd0 >> 3;
    at += hasLength ? 2 + numberAt(bytes, at + 2, 2) : 1;
  }
}

// Without a BitsPerSample tag a TIFF has one bit a pixel, but OpenImageIO 2.4 reads eight.
void screenTiff(std::string_view bytes) {
  constexpr uint32_t kClassicVersion = 42;
  constexpr uint32_t kBitsPerSample = 258;
  const auto field = [&](size_t at, size_t size) -> size_t {
    return numberAt(bytes, at, size, bytes[0] == 'M');
  };
  const size_t directory = field(4, 4);
  const size_t entries = field(directory, 2);
  if (field(2, 2) != kClassicVersion || entries == 0 || directory + 2 + 12 * entries > bytes.size()) return;
  for (size_t entry = 0; entry < entries; ++entry) {
    if (field(directory + 2 + 12 * entry, 2) == kBitsPerSample) return;
  }
  fail(ErrorCode::BadInput,
       "this TIFF does not state its bits per sample, which Karat needs; save it as PNG");
}

}  // namespace

void screenHeader(FileFormat format, std::string_view bytes) {
  if (format == FileFormat::Jpeg) screenJpeg(bytes);
  if (format == FileFormat::Tiff) screenTiff(bytes);
}

}  // namespace karat
