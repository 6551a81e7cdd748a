// The Huffman codes and the bit stream of a deflate block, after RFC 1951.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace karat {

inline constexpr uint32_t kShortestRepeat = 3;
inline constexpr uint32_t kLongestRepeat = 258;
inline constexpr uint32_t kFarthestRepeat = 32'768;
inline constexpr uint32_t kEndOfBlock = 256;
inline constexpr uint32_t kLiteralAndLengthSymbols = 286;
inline constexpr uint32_t kDistanceSymbols = 30;
// One less than deflate allows, so that four literals fit one write.
inline constexpr uint32_t kLongestCode = 14;
inline constexpr size_t kMostBlockFramingBytes = 320;

// The lowest bit comes first.
struct Bits {
  uint64_t value = 0;
  uint32_t count = 0;

  Bits operator+(Bits later) const { return {value | later.value << count, count + later.count}; }
};

class BitWriter {
 public:
  static constexpr uint32_t kMostAtOnce = 56;

  // It writes up to 8 bytes past its end.
  explicit BitWriter(uint8_t* out) : out_(out) {}

  void put(Bits bits) {
    const Bits all = pending_ + bits;
    std::memcpy(out_, &all.value, sizeof all.value);
    out_ += all.count / 8;
    pending_ = {all.value >> (all.count & ~7U), all.count % 8};
  }

  // After a block: an empty stored one brings the stream to a byte's end. Returns that end.
  uint8_t* finish() {
    put({0, 3});
    put({0, -pending_.count % 8});
    put({0xffff0000, 32});
    return out_;
  }

 private:
  uint8_t* out_;
  Bits pending_;
};

// A length or a distance is a symbol for its range, and then its place in that range.
struct Ranged {
  uint32_t symbol;
  Bits extra;
};

inline Ranged rangedLength(uint32_t length) {
  if (length == kLongestRepeat) return {kLiteralAndLengthSymbols - 1};
  const uint32_t offset = length - kShortestRepeat;
  const uint32_t extra = 29 - std::countl_zero(offset | 4);
  return {kEndOfBlock + 1 + 4 * extra + (offset >> extra), {offset & ((1U << extra) - 1), extra}};
}

inline Ranged rangedDistance(uint32_t distance) {
  const uint32_t offset = distance - 1;
  const uint32_t extra = 30 - std::countl_zero(offset | 2);
  return {2 * extra + (offset >> extra), {offset & ((1U << extra) - 1), extra}};
}

// Visits all but the last of the repeats that a run needs, and returns the length of that one.
template <typename Visit>
uint32_t cutLongRun(uint32_t bytes, Visit visit) {
  while (bytes > kLongestRepeat) {
    const uint32_t piece = bytes < kLongestRepeat + kShortestRepeat ? 255 : kLongestRepeat;
    visit(piece);
    bytes -= piece;
  }
  return bytes;
}

struct SymbolCounts {
  std::array<uint32_t, kLiteralAndLengthSymbols> symbols{};
  std::array<uint32_t, kDistanceSymbols> distances{};

  // About what they take under their best code, with their extra bits.
  uint64_t bits() const;
};

// A code for the symbols that were counted, and for the end of the block.
class BlockCode {
 public:
  explicit BlockCode(SymbolCounts counts);

  // Of a block that is not the stream's last.
  void writeHeader(BitWriter& writer) const;

  Bits symbol(uint32_t symbol) const { return {codes_[symbol], lengths_[symbol]}; }
  Bits distanceSymbol(uint32_t index) const { return symbol(kLiteralAndLengthSymbols + index); }
  Bits length(uint32_t bytes) const {
    const Ranged ranged = rangedLength(bytes);
    return symbol(ranged.symbol) + ranged.extra;
  }

 private:
  std::array<uint16_t, kLiteralAndLengthSymbols + kDistanceSymbols> codes_{};
  std::array<uint8_t, kLiteralAndLengthSymbols + kDistanceSymbols> lengths_{};
};

}  // namespace karat
