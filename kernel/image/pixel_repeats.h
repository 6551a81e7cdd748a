// Deflates unfiltered rows of 8-bit pixels by searching for repeats, which suits text, screens and tiles.
// Only a pixel that differs from the one to its left is looked up; the rest are runs.
#pragma once

#include <array>
#include <vector>

#include "kernel/image/deflate.h"
#include "kernel/image/huffman.h"

namespace karat {

// What the vector code works on.
struct RepeatSearch {
  // Literals and the parts of a repeat share one numbering here.
  static constexpr uint32_t kLengths = 256 - kShortestRepeat;
  static constexpr uint32_t kDistances = 512;
  static constexpr uint32_t kExtras = kDistances + 32;  // by half the distance's symbol
  static constexpr uint32_t kNothing = kExtras + 16;

  // A pixel or a repeat, in one form so that no branch tells them apart, and then a run of its last pixel.
  struct Token {
    std::array<uint8_t, 4> bytes;  // samples, or the low bytes of a length, a distance, an extra and nothing
    uint16_t bank;                 // 0 for a pixel, and 256 for a repeat
    uint16_t extra;                // the distance less one, or else all ones
    uint32_t runBytes;

    size_t symbol(uint32_t index) const { return size_t{bank} * (index == 0 ? 1 : 2) + bytes[index]; }
  };

  // Where a repeat might come from, as nearnesses.
  struct Lead {
    uint32_t x;
    uint16_t single;
    uint16_t several;
  };

  uint32_t width;
  uint32_t channels;
  Buffer<Token> tokens;
  size_t tokenCount = 0;
  Buffer<Lead> leads;             // one for each pixel of the row that is looked up
  Buffer<uint32_t> found;         // for those, by x
  std::vector<uint64_t> changes;  // and a bit for each
  // Where a pixel, and a pixel with those after it, were last seen. Positions wrap round.
  std::array<uint16_t, 1 << 11> lastSingle{};
  std::array<uint16_t, 1 << 12> lastSeveral{};
  std::array<uint32_t, kNothing + 1> symbolCounts{};
  std::array<uint32_t, kLongestRepeat + 1> runCounts{};
};

class RepeatCoder {
 public:
  // `rows` is where the rows will lie as a PNG has them, each with its filter's byte.
  RepeatCoder(std::span<const uint8_t> rows, uint32_t width, uint32_t channels);

  // The next row must be in place, and followed by kPngRowSlack zeros. `pixels` are its samples as RGBA, or
  // null if they are all zero. Returns how many were looked up.
  size_t addRow(const uint8_t* pixels);

  // About what the rows so far take.
  uint64_t bits() const;

  Deflated finish() &&;

 private:
  SymbolCounts counts() const;
  void endBlock();

  const uint8_t* rows_;
  uint32_t position_ = 0;
  RepeatSearch search_;
  uint64_t writtenBits_ = 0;
  Buffer<uint8_t> room_;
  BitWriter writer_;
};

}  // namespace karat
