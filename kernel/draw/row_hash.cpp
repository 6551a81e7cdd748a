// It uses no inline function that has linkage, of which the linker could keep the wrong build for everyone.
#include "kernel/draw/row_hash.h"

// GCC 12 warns of the undefined vectors in its own AVX-512 intrinsics.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

namespace karat {
namespace {

uint32_t wordAt(const uint8_t* bytes) {
  uint32_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// Alpha is the top byte.
constexpr uint32_t kMostTransparentWord = 0x00ffffff;

bool hidesColour(const uint8_t* row, size_t bytes) {
  // Less one, so that a pixel that is zero already comes out as the greatest.
  uint32_t least = UINT32_MAX;
  for (size_t at = 0; at < bytes; at += 4) {
    const uint32_t lessOne = wordAt(row + at) - 1;
    least = lessOne < least ? lessOne : least;
  }
  return least < kMostTransparentWord;
}

uint64_t hashWithoutHiddenColour(const uint8_t* row, size_t bytes) {
  XXH3_state_t state{};
  XXH3_64bits_reset(&state);
  uint32_t zeroed[1024];
  for (size_t start = 0; start < bytes; start += sizeof zeroed) {
    const size_t part = bytes - start < sizeof zeroed ? bytes - start : sizeof zeroed;
    for (size_t x = 0; x < part / 4; ++x) {
      const uint32_t pixel = wordAt(row + start + 4 * x);
      zeroed[x] = pixel > kMostTransparentWord ? pixel : 0;
    }
    XXH3_64bits_update(&state, zeroed, part);
  }
  return XXH3_64bits_digest(&state);
}

}  // namespace

uint64_t KARAT_ROW_HASH(const uint8_t* row, size_t bytes, bool rgba8) {
  return rgba8 && hidesColour(row, bytes) ? hashWithoutHiddenColour(row, bytes) : XXH3_64bits(row, bytes);
}

}  // namespace karat
