#include "kernel/image/deflate.h"

#include <utility>

#include "kernel/image/huffman.h"
#include "kernel/image/png_filters.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/image/deflate.cpp"
#include <hwy/foreach_target.h>

#include "kernel/image/mask_bits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {
namespace {

// A gap this long is still one literal and one repeat of it.
constexpr uint32_t kLongestGap = 1 + kLongestRepeat;

// Describes bytes to a sink as gaps of zeros, and units of a few literals. A mispredicted branch costs more
// than coding a unit, so those to code are found as bits, and each comes with a gap, if an empty one.
template <typename Sink>
class Describer {
 public:
  explicit Describer(Sink& sink) : sink_(sink) {}

  // Only every `step`th row, or stretch of other bytes.
  HWY_INLINE void describe(const Differences& all, size_t step) {
    constexpr size_t kStretchBytes = 2048;
    const size_t size = all.pixels ? all.bytes.size() / all.pixels->height : kStretchBytes;
    for (size_t y = 0; y * size < all.bytes.size(); y += step) {
      const std::span<const uint8_t> row =
          all.bytes.subspan(y * size, std::min(size, all.bytes.size() - y * size));
      if (y == 0 || step > 1) done_ = row.data();
      if (!all.pixels) {
        addBytes(row);
      } else if (size == 1 + 3 * size_t{all.pixels->width}) {
        addPixels<3>(row.data(), all.pixels->row(y), all.pixels->width);
      } else {
        addPixels<4>(row.data(), all.pixels->row(y), all.pixels->width);
      }
      if (step > 1 || (y + 1) * size >= all.bytes.size()) sink_.gap(gapTo(row.data() + row.size()));
    }
  }

 private:
  // Codes the gap that ends here if it is a long one, and otherwise returns it.
  HWY_INLINE uint32_t gapTo(const uint8_t* end) {
    const auto zeros = static_cast<uint32_t>(end - done_);
    if (zeros <= kLongestGap) [[likely]]
      return zeros;
    sink_.gap(1);
    const auto repeat = [&](uint32_t length) HWY_ATTR { sink_.repeat(length); };
    repeat(cutLongRun(zeros - 1, repeat));
    return 0;
  }

  template <size_t kBytes>
  HWY_INLINE void addUnit(const uint8_t* unit) {
    sink_.template gapAndUnit<kBytes>(gapTo(unit), unit);
    done_ = unit + kBytes;
  }

  template <size_t kBytes>
  HWY_INLINE void addUnits(const uint8_t* first, uint64_t busy) {
    // Where few are zero, runs save nothing. The last bit tells that all 64 exist.
    if (std::popcount(busy) >= 56 && busy >> 63 != 0) {
      sink_.gap(gapTo(first));
      for (done_ = first; done_ < first + 64 * kBytes; done_ += 4) sink_.fourBytes(done_);
      return;
    }
    for (; busy != 0; busy &= busy - 1) addUnit<kBytes>(first + kBytes * std::countr_zero(busy));
  }

  template <size_t kChannels>
  HWY_INLINE void addPixels(const uint8_t* row, const uint8_t* pixels, size_t width) {
    addUnit<1>(row);
    for (size_t left = 0; left < width && *row == static_cast<uint8_t>(PngFilter::Sub); left += 64)
      addUnits<kChannels>(row + 1 + kChannels * left, changedPixels(pixels, width, left));
  }

  HWY_INLINE void addBytes(std::span<const uint8_t> bytes) {
    static constexpr uint8_t kZeros[4 * 64] = {};
    for (; bytes.size() >= sizeof kZeros; bytes = bytes.subspan(sizeof kZeros))
      addUnits<4>(bytes.data(), ~equalBits<uint32_t, 64>(bytes.data(), kZeros));
    for (const uint8_t& byte : bytes) {
      if (byte != 0) addUnit<1>(&byte);
    }
  }

  Sink& sink_;
  const uint8_t* done_ = nullptr;
};

class SymbolCounter {
 public:
  void fourBytes(const uint8_t* bytes) { count(bytes, 4); }
  template <size_t kBytes>
  void gapAndUnit(uint32_t zeros, const uint8_t* bytes) {
    gap(zeros);
    count(bytes, kBytes);
  }
  void gap(uint32_t zeros) { ++gaps_[zeros]; }
  void repeat(uint32_t length, uint32_t times = 1) {
    counts_.symbols[rangedLength(length).symbol] += times;
    counts_.distances[0] += times;
  }

  SymbolCounts finish() {
    for (const auto& literals : literals_) {
      for (size_t byte = 0; byte < literals.size(); ++byte) counts_.symbols[byte] += literals[byte];
    }
    for (uint32_t zeros = 1; zeros <= kLongestGap; ++zeros) {
      counts_.symbols[0] += gaps_[zeros] * (zeros > kShortestRepeat ? 1 : zeros);
      if (zeros > kShortestRepeat) repeat(zeros - 1, gaps_[zeros]);
    }
    return counts_;
  }

 private:
  void count(const uint8_t* bytes, size_t size) {
    for (size_t i = 0; i < size; ++i) ++literals_[i][bytes[i]];
  }

  // Several, so that neighbouring equal bytes do not wait for one counter.
  std::array<std::array<uint32_t, 256>, 4> literals_{};
  std::array<uint32_t, kLongestGap + 1> gaps_{};
  SymbolCounts counts_;
};

struct ZeroRunTables {
  explicit ZeroRunTables(const BlockCode& code) {
    for (uint32_t byte = 0; byte < 256; ++byte) {
      values[byte] = code.symbol(byte).value;
      counts[byte] = code.symbol(byte).count;
    }
    for (uint32_t zeros = 1; zeros <= kShortestRepeat; ++zeros)
      gaps[zeros] = gaps[zeros - 1] + code.symbol(0);
    for (uint32_t length = kShortestRepeat; length <= kLongestRepeat; ++length) {
      repeats[length] = code.length(length) + code.distanceSymbol(0);
      gaps[1 + length] = code.symbol(0) + repeats[length];
    }
  }

  std::array<uint64_t, 256> values;
  std::array<uint32_t, 256> counts;
  std::array<Bits, kLongestRepeat + 1> repeats;
  std::array<Bits, kLongestGap + 1> gaps;
};

struct SymbolWriter {
  template <size_t kBytes>
  Bits of(const uint8_t* bytes) const {
    const Bits first{tables.values[*bytes], tables.counts[*bytes]};
    if constexpr (kBytes == 1) {
      return first;
    } else {
      return first + of<kBytes - 1>(bytes + 1);
    }
  }
  void fourBytes(const uint8_t* bytes) { writer.put(of<4>(bytes)); }
  template <size_t kBytes>
  void gapAndUnit(uint32_t zeros, const uint8_t* bytes) {
    const Bits unit = of<kBytes>(bytes);
    Bits before = tables.gaps[zeros];
    if (before.count + unit.count > BitWriter::kMostAtOnce) [[unlikely]]
      writer.put(std::exchange(before, {}));
    writer.put(before + unit);
  }
  void gap(uint32_t zeros) { writer.put(tables.gaps[zeros]); }
  void repeat(uint32_t length) { writer.put(tables.repeats[length]); }

  const ZeroRunTables& tables;
  BitWriter writer;
};

SymbolCounts countZeroRuns(const Differences& differences, size_t step) {
  SymbolCounter counter;
  Describer(counter).describe(differences, step);
  return counter.finish();
}

// Flattened, so that the writer lives in registers, where its own stores cannot alias it.
[[gnu::flatten]] BitWriter writeZeroRuns(const Differences& differences, const BlockCode& code,
                                         BitWriter writer) {
  const ZeroRunTables tables(code);
  SymbolWriter sink{tables, writer};
  Describer(sink).describe(differences, 1);
  return sink.writer;
}

}  // namespace
}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(countZeroRuns);
HWY_EXPORT(writeZeroRuns);

Deflated deflateZeroRuns(const Differences& differences) {
  // A seventh of the bytes gives nearly the best code.
  SymbolCounts counts = HWY_DYNAMIC_DISPATCH(countZeroRuns)(differences, 7);
  // What it missed needs a code too.
  for (uint32_t& count : counts.symbols) count = 8 * count + 1;
  const BlockCode code(counts);

  Deflated result{Buffer<uint8_t>(2 * differences.bytes.size() + kMostBlockFramingBytes)};
  BitWriter writer(result.room.data());
  code.writeHeader(writer);
  writer = HWY_DYNAMIC_DISPATCH(writeZeroRuns)(differences, code, writer);
  writer.put(code.symbol(kEndOfBlock));
  result.size = writer.finish() - result.room.data();
  return result;
}

uint64_t bitsAsZeroRuns(const Differences& differences) {
  return HWY_DYNAMIC_DISPATCH(countZeroRuns)(differences, 1).bits();
}

}  // namespace karat
#endif
