#include "kernel/image/screening.h"

#include <algorithm>
#include <map>
#include <vector>

#include "kernel/base/error.h"
#include "kernel/image/png_inflater.h"

namespace karat {
namespace {

// Zero past the end.
template <typename Number = uint32_t>
Number numberAt(std::string_view bytes, size_t at, size_t size, bool bigEndian = true) {
  if (at > bytes.size() || size > bytes.size() - at) return 0;
  Number value = 0;
  for (size_t i = 0; i < size; ++i)
    value = value << 8 | static_cast<uint8_t>(bytes[at + (bigEndian ? i : size - 1 - i)]);
  return value;
}

// Merely opening a JPEG of several scans allocates two bytes for each of its samples.
size_t screenJpeg(std::string_view bytes) {
  constexpr uint32_t kStartOfScan = 0xda;
  size_t pixels = 0;
  uint32_t planes = 0;
  bool progressive = false;
  // Decoders skip padding and stray bytes between segments.
  for (size_t at = 2; (at = bytes.find('\xff', at)) != std::string_view::npos;) {
    const uint32_t marker = numberAt(bytes, at + 1, 1);
    const bool startsFrame = marker >> 4 == 0xc && marker != 0xc4 && marker != 0xc8 && marker != 0xcc;
    if (startsFrame && at + 9 <= bytes.size()) {
      const ImageInfo size{numberAt(bytes, at + 7, 2), numberAt(bytes, at + 5, 2)};
      requireSizeWithinLimits(size);
      pixels = size_t{size.width} * size.height;
      planes = numberAt(bytes, at + 9, 1);
      progressive = (marker & 3) == 2;
    }
    if (marker == kStartOfScan)
      return progressive || numberAt(bytes, at + 4, 1) < planes ? 2 * pixels * planes : 0;
    const bool hasLength = marker >= 0xc0 && marker != 0xff && marker >> 3 != 0xd0 >> 3;
    at += hasLength ? 2 + numberAt(bytes, at + 2, 2) : 1;
  }
  return 0;
}

// The tags of the first page of a classic TIFF or a BigTIFF. A directory that is cut short has none.
class TiffTags {
 public:
  explicit TiffTags(std::string_view bytes) : bytes_(bytes) {
    constexpr uint64_t kBigVersion = 43;
    const bool big = field(2, 2) == kBigVersion;
    word_ = big ? 8 : 4;
    const size_t countBytes = big ? 8 : 2;
    const size_t entryBytes = 4 + 2 * word_;
    const uint64_t directory = field(word_, word_);
    const uint64_t count = field(directory, countBytes);
    if (count == 0 || count > (bytes.size() - directory - countBytes) / entryBytes) return;
    for (size_t i = 0, at = directory + countBytes; i < count; ++i, at += entryBytes)
      entries_.emplace(field(at, 2), at);
  }

  bool empty() const { return entries_.empty(); }
  bool has(uint64_t tag) const { return entries_.contains(tag); }

  // Of a tag that holds whole numbers.
  std::vector<uint64_t> values(uint64_t tag) const {
    constexpr uint64_t kShort = 3;
    constexpr uint64_t kLong = 4;
    if (!has(tag)) return {};
    const size_t entry = entries_.at(tag);
    const uint64_t type = field(entry + 2, 2);
    const size_t size = type == kShort ? 2 : type == kLong ? 4 : 8;
    std::vector<uint64_t> values(std::min<uint64_t>(field(entry + 4, word_), bytes_.size() / size));
    // Values that fit stand in the place of their address.
    const size_t place = entry + 4 + word_;
    const uint64_t first = values.size() * size <= word_ ? place : field(place, word_);
    for (size_t i = 0; i < values.size(); ++i) values[i] = field(first + i * size, size);
    return values;
  }

 private:
  uint64_t field(uint64_t at, size_t size) const {
    return numberAt<uint64_t>(bytes_, at, size, bytes_[0] == 'M');
  }

  std::string_view bytes_;
  size_t word_ = 0;
  std::map<uint64_t, size_t> entries_;
};

enum TiffTag : uint64_t {
  kBitsPerSample = 258,
  kCompression = 259,
  kFillOrder = 266,
  kStripOffsets = 273,
  kStripByteCounts = 279,
  kTileOffsets = 324,
  kTileByteCounts = 325
};

// Without a BitsPerSample tag a TIFF has one bit a pixel, but OpenImageIO 2.4 reads eight.
void screenTiff(std::string_view bytes) {
  if (const TiffTags tags(bytes); tags.empty() || tags.has(kBitsPerSample)) return;
  fail(ErrorCode::BadInput,
       "this TIFF does not state its bits per sample, which Karat needs; save it as PNG");
}

bool isIntactZlibStream(std::string_view stream, Buffer<uint8_t>& scratch) {
  try {
    PngInflater inflater({&stream, 1});
    while (inflater.readSome(scratch.data(), scratch.size()) == scratch.size()) {
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

size_t screenHeader(FileFormat format, std::string_view bytes) {
  if (format == FileFormat::Tiff) screenTiff(bytes);
  return format == FileFormat::Jpeg ? screenJpeg(bytes) : 0;
}

void verifyTiffChecksums(std::string_view bytes) {
  // Deflate has two codes. The second fill order reverses the bits of every byte.
  using Values = std::vector<uint64_t>;
  const TiffTags tags(bytes);
  const Values compression = tags.values(kCompression);
  if ((compression != Values{8} && compression != Values{32946}) || tags.values(kFillOrder) == Values{2})
    return;

  const bool tiled = tags.has(kTileOffsets);
  const Values offsets = tags.values(tiled ? kTileOffsets : kStripOffsets);
  const Values sizes = tags.values(tiled ? kTileByteCounts : kStripByteCounts);
  // Equal tiles may share their bytes, and an empty one may have none.
  std::map<uint64_t, uint64_t> blocks;
  for (size_t i = 0; i < std::min(offsets.size(), sizes.size()); ++i) {
    if (sizes[i] > 0) blocks.emplace(offsets[i], sizes[i]);
  }
  Buffer<uint8_t> scratch(size_t{64} << 10);
  for (auto block = blocks.begin(); block != blocks.end();) {
    const auto [offset, size] = *block++;
    // Ending each where the next begins keeps the work in proportion to the file.
    const std::string_view upToNext = bytes.substr(0, block == blocks.end() ? bytes.size() : block->first);
    if (offset >= upToNext.size() || !isIntactZlibStream(upToNext.substr(offset, size), scratch)) {
      fail(ErrorCode::BadInput, "damaged TIFF: the {} at byte {} is corrupt", tiled ? "tile" : "strip",
           offset);
    }
  }
}

}  // namespace karat
