#include "kernel/image/deflate.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "kernel/base/error.h"

namespace karat {
namespace {

constexpr size_t kLongestRepeat = 258;
constexpr size_t kEndOfBlock = 256;

uint64_t wordAt(const uint8_t* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// Describes the bytes as words of eight literals, single literals, and repeats of the zero before.
template <typename Sink>
void describeBytes(std::span<const uint8_t> bytes, Sink& sink) {
  const uint8_t* at = bytes.data();
  const uint8_t* const end = at + bytes.size();
  while (end - at >= 8) {
    const uint64_t word = wordAt(at);
    if (word != 0 && (end - at < 16 || wordAt(at + 8) != 0)) {
      sink.word(at);
      at += 8;
      continue;
    }
    for (uint64_t rest = word; rest != 0; rest >>= 8) sink.literal(*at++);
    const uint8_t* const first = at;
    while (end - at >= 32 && (wordAt(at) | wordAt(at + 8) | wordAt(at + 16) | wordAt(at + 24)) == 0) at += 32;
    while (end - at >= 8 && wordAt(at) == 0) at += 8;
    if (end - at >= 8) at += std::countr_zero(wordAt(at)) / 8;
    sink.literal(0);
    size_t zeros = at - first - 1;
    for (; zeros >= kLongestRepeat; zeros -= kLongestRepeat) sink.repeat(kLongestRepeat);
    if (zeros >= 3) sink.repeat(std::exchange(zeros, 0));
    for (; zeros > 0; --zeros) sink.literal(0);
  }
  for (; at < end; ++at) sink.literal(*at);
}

class SymbolCounter {
 public:
  void word(const uint8_t* bytes) {
    for (size_t i = 0; i < 8; ++i) ++counts_[i % counts_.size()][bytes[i]];
  }
  void literal(uint8_t byte) { ++counts_[0][byte]; }
  void repeat(size_t length) {
    // RFC 1951, 3.2.5: past the first eight, each doubling of the length has four symbols.
    const auto extraBits = std::max<size_t>(std::bit_width(length - 3), 3) - 3;
    ++counts_[0][length == kLongestRepeat ? 285 : 257 + 4 * extraBits + ((length - 3) >> extraBits)];
  }

  // Every symbol gets a code, counted or not.
  void makeCodes(isal_hufftables& codes) const {
    isal_huff_histogram histogram{};
    for (const auto& counts : counts_) {
      for (size_t symbol = 0; symbol < counts.size(); ++symbol)
        histogram.lit_len_histogram[symbol] += counts[symbol];
    }
    histogram.dist_histogram[0] = 1 << 20;  // the only distance in use
    if (isal_create_hufftables(&codes, &histogram) != 0) fail(ErrorCode::Fault, "ISA-L made no Huffman code");
  }

 private:
  // Several, so that neighbouring equal bytes do not wait for one counter.
  std::array<std::array<uint32_t, ISAL_DEF_LIT_LEN_SYMBOLS>, 4> counts_{};
};

class BlockWriter {
 public:
  BlockWriter(const isal_hufftables& codes, uint8_t* out) : codes_(codes), out_(out) {
    std::memcpy(out_, codes.deflate_hdr, codes.deflate_hdr_count);
    out_[0] &= ~1U;  // not the last block
    out_ += codes.deflate_hdr_count;
    put({codes.deflate_hdr[codes.deflate_hdr_count] & ((1U << codes.deflate_hdr_extra_bits) - 1),
         codes.deflate_hdr_extra_bits});
  }

  void word(const uint8_t* bytes) {
    const Bits low = pairAt(bytes) + pairAt(bytes + 2);
    const Bits high = pairAt(bytes + 4) + pairAt(bytes + 6);
    if (std::max(low.count, high.count) > kMostBitsAtOnce) [[unlikely]] {
      for (size_t i = 0; i < 8; ++i) literal(bytes[i]);
      return;
    }
    put(low);
    put(high);
  }
  void literal(uint8_t byte) { put(symbol(byte)); }
  void repeat(size_t length) { put(unpacked(codes_.len_table[length - 3]) + unpacked(codes_.dist_table[0])); }

  // An empty stored block brings the stream to a byte's end. Returns that end.
  uint8_t* finish() {
    put(symbol(kEndOfBlock) + Bits{0, 3});
    put({0, -pending_.count % 8});
    put({0xffff0000, 32});
    return out_;
  }

 private:
  static constexpr uint32_t kMostBitsAtOnce = 56;

  struct Bits {
    uint64_t value = 0;
    uint32_t count = 0;

    Bits operator+(Bits later) const { return {value | later.value << count, count + later.count}; }
  };

  static Bits unpacked(uint32_t entry) { return {entry >> 5, entry & 31}; }
  Bits symbol(size_t index) const { return {codes_.lit_table[index], codes_.lit_table_sizes[index]}; }
  Bits pairAt(const uint8_t* bytes) const { return symbol(bytes[0]) + symbol(bytes[1]); }

  void put(Bits bits) {
    const Bits all = pending_ + bits;
    std::memcpy(out_, &all.value, sizeof all.value);
    out_ += all.count / 8;
    pending_ = {all.value >> (all.count & ~7U), all.count % 8};
  }

  const isal_hufftables& codes_;
  uint8_t* out_;
  Bits pending_;
};

}  // namespace

Deflated deflateRepeats(std::span<const uint8_t> bytes) {
  Buffer<isal_zstream> state(1);
  Buffer<uint8_t> workspace(ISAL_DEF_LVL1_DEFAULT);
  // Incompressible data is stored, at 5 bytes for each block of 64 kB.
  Deflated result{Buffer<uint8_t>(bytes.size() + bytes.size() / 1024 + 1024)};

  isal_zstream& stream = state[0];
  isal_deflate_stateless_init(&stream);
  stream.level = 1;
  stream.level_buf = workspace.data();
  stream.level_buf_size = workspace.size();
  stream.flush = FULL_FLUSH;
  stream.next_in = const_cast<uint8_t*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = result.room.data();
  stream.avail_out = result.room.size();
  if (const int status = isal_deflate_stateless(&stream); status != COMP_OK) {
    fail(ErrorCode::Fault, "ISA-L could not compress a band of pixels (status {})", status);
  }
  result.size = stream.total_out;
  return result;
}

ZeroRunCode::ZeroRunCode(std::span<const uint8_t> typical) : codes_(std::make_shared<isal_hufftables>()) {
  // An eighth of the bytes gives nearly the best code. The step is odd, to fall on every part of a row.
  constexpr size_t kCountedBytes = 512;
  SymbolCounter counter;
  for (size_t at = 0; at < typical.size(); at += 8 * kCountedBytes + 1) {
    describeBytes(typical.subspan(at, std::min(kCountedBytes, typical.size() - at)), counter);
  }
  counter.makeCodes(*codes_);
}

// Flattened, so that the writer lives in registers, where its own stores cannot alias it.
[[gnu::flatten]] Deflated ZeroRunCode::deflate(std::span<const uint8_t> bytes) const {
  // No code is longer than 15 bits.
  Deflated result{Buffer<uint8_t>(2 * bytes.size() + ISAL_DEF_MAX_HDR_SIZE + 32)};
  BlockWriter writer(*codes_, result.room.data());
  describeBytes(bytes, writer);
  result.size = writer.finish() - result.room.data();
  return result;
}

}  // namespace karat
