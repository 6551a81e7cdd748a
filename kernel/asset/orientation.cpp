#include "kernel/asset/orientation.h"

#include <algorithm>
#include <cstring>

#include "kernel/base/parallel.h"

namespace karat {

int exifOrientation(std::string_view exif) {
  using namespace std::string_view_literals;
  if (exif.starts_with(kExifPrefix)) exif.remove_prefix(kExifPrefix.size());
  // What follows is laid out as a TIFF file.
  const bool bigEndian = exif.starts_with("MM\0*"sv);
  if (!bigEndian && !exif.starts_with("II*\0"sv)) return 1;
  const auto number = [&](uint64_t offset, unsigned length) -> uint64_t {
    if (offset + length > exif.size()) return 0;
    uint64_t value = 0;
    for (unsigned i = 0; i < length; ++i) {
      value = value << 8 | static_cast<uint8_t>(exif[offset + (bigEndian ? i : length - 1 - i)]);
    }
    return value;
  };

  constexpr uint64_t kOrientationTag = 0x0112;
  constexpr uint64_t kShortType = 3;
  constexpr uint64_t kEntryBytes = 12;  // a tag, a type, a count and a value
  const uint64_t directory = number(4, 4);
  for (uint64_t i = 0, count = number(directory, 2); i < count; ++i) {
    const uint64_t entry = directory + 2 + i * kEntryBytes;
    if (number(entry, 2) != kOrientationTag || number(entry + 2, 2) != kShortType) continue;
    const uint64_t value = number(entry + 8, 2);
    return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
  }
  return 1;
}

Frame upright(Frame stored, int orientation) {
  if (orientation == 1) return stored;
  const bool fromRight = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool fromBottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  // The stored pixel that ends at the top left, and the steps through the stored ones for the result's axes.
  const uint8_t* corner =
      stored.row(fromBottom ? stored.height - 1 : 0) + (fromRight ? stored.rowBytes() - 4 : 0);
  ptrdiff_t across = fromRight ? -4 : 4;
  ptrdiff_t down = static_cast<ptrdiff_t>(stored.rowBytes()) * (fromBottom ? -1 : 1);
  uint32_t width = stored.width;
  uint32_t height = stored.height;
  if (swapsAxes(orientation)) {
    std::swap(across, down);
    std::swap(width, height);
  }

  // A square this small is read and written within the cache, whichever way it is turned.
  constexpr uint32_t kSquare = 32;
  constexpr size_t kPixelsPerTask = size_t{1} << 18;
  Frame result = Frame::allocate(width, height);
  const size_t bands = (height + kSquare - 1) / kSquare;
  parallelFor(bands, 1 + kPixelsPerTask / kSquare / width, [=, &result](size_t begin, size_t end) {
    for (uint32_t top = begin * kSquare; top < end * kSquare; top += kSquare) {
      for (uint32_t left = 0; left < width; left += kSquare) {
        for (uint32_t y = top; y < std::min(top + kSquare, height); ++y) {
          uint8_t* row = result.row(y);
          for (uint32_t x = left; x < std::min(left + kSquare, width); ++x) {
            std::memcpy(row + size_t{4} * x, corner + y * down + x * across, 4);
          }
        }
      }
    }
  });
  return result;
}

}  // namespace karat
