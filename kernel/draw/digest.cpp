#include "kernel/draw/digest.h"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <cstring>
#include <vector>

#include "kernel/base/parallel.h"

namespace karat {
namespace {

static_assert(std::endian::native == std::endian::little, "words are hashed as they lie in memory");

uint32_t pixelAt(const uint8_t* row, size_t x) {
  uint32_t pixel = 0;
  std::memcpy(&pixel, row + 4 * x, sizeof pixel);
  return pixel;
}

bool hidesColour(uint32_t pixel) { return pixel - 1 < 0x00ffffffU; }

uint64_t hashRgba8Row(const uint8_t* row, size_t width) {
  uint32_t hidden = 0;
  for (size_t x = 0; x < width; ++x) hidden |= hidesColour(pixelAt(row, x)) ? 1U : 0U;
  if (hidden == 0) return XXH3_64bits(row, 4 * width);

  Buffer<uint32_t> zeroed(width);
  for (size_t x = 0; x < width; ++x) zeroed[x] = hidesColour(pixelAt(row, x)) ? 0 : pixelAt(row, x);
  return XXH3_64bits(zeroed.data(), 4 * width);
}

}  // namespace

void hashRows(const FrameView& band, std::span<uint64_t> rowHashes) {
  constexpr size_t kBytesPerTask = size_t{1} << 19;
  parallelFor(band.height, kBytesPerTask / (band.rowBytes() + 1) + 1, [&](size_t begin, size_t end) {
    for (auto y = static_cast<uint32_t>(begin); y < end; ++y) {
      rowHashes[y] = band.format == PixelFormat::Rgba8 ? hashRgba8Row(band.row(y), band.width)
                                                       : XXH3_64bits(band.row(y), band.rowBytes());
    }
  });
}

std::string combineRowHashes(uint32_t width, PixelFormat format, std::span<const uint64_t> rowHashes) {
  std::vector<uint64_t> words{width, rowHashes.size(), static_cast<uint64_t>(format)};
  words.insert(words.end(), rowHashes.begin(), rowHashes.end());
  const XXH128_hash_t hash = XXH3_128bits(words.data(), words.size() * sizeof(uint64_t));
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string digest(const FrameView& frame) {
  std::vector<uint64_t> rowHashes(frame.height);
  hashRows(frame, rowHashes);
  return combineRowHashes(frame.width, frame.format, rowHashes);
}

}  // namespace karat
