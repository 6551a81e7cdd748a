#include "kernel/draw/digest.h"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <vector>

#include "kernel/base/parallel.h"
#include "kernel/base/simd.h"

namespace karat {
namespace {

static_assert(std::endian::native == std::endian::little, "words are hashed as they lie in memory");

RowHash* quickestRowHash() {
#ifdef __x86_64__
  const std::string set = currentInstructionSet();
  if (set == "avx512") return hashRowWithAvx512;
  if (set == "avx2") return hashRowWithAvx2;
#endif
  return hashRowAnywhere;
}

uint64_t hashOfRow(RowHash* hash, const FrameView& frame, uint32_t y) {
  return hash(frame.row(y), frame.rowBytes(), frame.format == PixelFormat::Rgba8);
}

}  // namespace

void hashRows(const FrameView& band, std::span<uint64_t> rowHashes) {
  constexpr size_t kBytesPerTask = size_t{1} << 19;
  RowHash* const hash = quickestRowHash();
  parallelFor(band.height, kBytesPerTask / (band.rowBytes() + 1) + 1, [&](size_t begin, size_t end) {
    for (auto y = static_cast<uint32_t>(begin); y < end; ++y) rowHashes[y] = hashOfRow(hash, band, y);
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

RowByRowDigest::RowByRowDigest(const FrameView& frame)
    : frame_(frame), hash_(quickestRowHash()), rowHashes_(frame.height) {}

void RowByRowDigest::addRow(uint32_t y) { rowHashes_[y] = hashOfRow(hash_, frame_, y); }

}  // namespace karat
