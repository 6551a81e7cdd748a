// A row goes through four loops: look every change up, compare what was found, choose among the repeats, and,
// once a block's code is known, write. They have hardly a branch that depends on the picture, since each
// would be mispredicted at a cost greater than the work.
#include "kernel/image/pixel_repeats.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/image/pixel_repeats.cpp"
#include <hwy/foreach_target.h>

#include "kernel/image/mask_bits-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {
namespace {

using Token = RepeatSearch::Token;
constexpr uint32_t kComparedBytes = 32;
// As its run, this marks a token that is only a row's filter byte.
constexpr uint32_t kStartOfRow = UINT32_MAX;

HWY_INLINE uint32_t sameBytes(const uint8_t* a, const uint8_t* b) {
  return std::countr_one(static_cast<uint32_t>(equalBits<uint8_t, kComparedBytes>(a, b)));
}

// How near the position in `last` lies, from 0 for the farthest. Any will do, since the bytes are compared.
HWY_INLINE size_t exchangeLast(uint16_t& last, size_t position) {
  return (std::exchange(last, static_cast<uint16_t>(position)) - position) % kFarthestRepeat;
}

// Gives each change the nearness of where its pixel was last seen, and of where it was with those after it.
template <uint32_t kChannels>
HWY_NOINLINE size_t lookUpChanges(RepeatSearch& search, const uint8_t* rows, size_t first) {
  // It keeps apart the shades of grey, of each primary colour and of alpha.
  constexpr uint64_t kMixer = 0xe5446dd4552b82f7;
  const uint64_t* changes = search.changes.data();
  RepeatSearch::Lead* lead = search.leads.data();
  for (size_t left = 0, width = search.width; left < width; left += 64) {
    for (uint64_t bits = *changes++; bits != 0; bits &= bits - 1, ++lead) {
      const size_t x = left + std::countr_zero(bits);
      const size_t position = first + kChannels * x;
      // The product's low bits do not depend on the later bytes.
      const uint64_t mixed = loadAt<uint64_t>(rows + position) * kMixer;
      lead->x = x;
      lead->single = exchangeLast(search.lastSingle[mixed >> (8 * kChannels - 11) & 0x7ff], position);
      lead->several = exchangeLast(search.lastSeveral[mixed >> 52], position);
    }
  }
  return lead - search.leads.data();
}

// What it finds is the length of a repeat in bytes, above its nearness, so that the greater is the better.
// As one loop with the look-up, the chain of loads would be longer than a processor looks ahead.
template <uint32_t kChannels>
HWY_NOINLINE void followLeads(std::span<const RepeatSearch::Lead> leads, const uint8_t* row,
                              uint32_t* found) {
  for (const RepeatSearch::Lead& lead : leads) {
    const size_t x = lead.x;
    const uint8_t* const at = row + kChannels * x;
    const uint32_t single = lead.single;
    const uint32_t several = lead.several;
    const uint32_t sameBits = std::countr_zero(
        (loadAt<uint64_t>(at) ^ loadAt<uint64_t>(at + (single - ptrdiff_t{kFarthestRepeat}))) | uint64_t{1}
                                                                                                    << 63);
    found[x] = std::max(sameBits / 8 << 16 | single,
                        sameBytes(at, at + (several - ptrdiff_t{kFarthestRepeat})) << 16 | several);
  }
}

// At least 57 bits, from that of pixel x on.
HWY_INLINE uint64_t changesFrom(const uint64_t* changes, size_t x) {
  return loadAt<uint64_t>(reinterpret_cast<const uint8_t*>(changes) + x / 8) >> x % 8;
}

HWY_INLINE size_t nextChange(const uint64_t* changes, size_t x) {
  if (const uint64_t near = changesFrom(changes, x)) return x + std::countr_zero(near);
  size_t word = x / 64 + 1;
  while (changes[word] == 0) ++word;
  return 64 * word + std::countr_zero(changes[word]);
}

// As rangedDistance, from the exponent and first bit of a float.
HWY_INLINE uint32_t symbolOfOffset(uint32_t offset) {
  return std::max(
      (std::bit_cast<int32_t>(static_cast<float>(static_cast<int32_t>(2 * offset + 1))) >> 22) - 256, 0);
}

template <uint32_t kChannels>
void chooseTokens(RepeatSearch& search, const uint8_t* row) {
  const size_t width = search.width;
  const uint64_t* const changes = search.changes.data();
  const uint32_t* const found = search.found.data();
  Token* next = &search.tokens[search.tokenCount];
  *next++ = {.bytes = {row[-1]}, .runBytes = kStartOfRow};
  ++search.symbolCounts[row[-1]];
  const auto countRun = [&](uint32_t bytes) HWY_ATTR { ++search.runCounts[bytes]; };
  // Each round waits for the one before to find its x, so that takes as few steps as it can.
  for (size_t x = 0; x < width; ++next) {
    const uint8_t* const at = row + kChannels * x;
    const uint32_t offset = ~found[x] % kFarthestRepeat;
    uint32_t bytes = found[x] >> 16;
    size_t pixels = kChannels == 4 ? bytes / 4 : bytes * 43 / 128;
    const uint64_t later = changesFrom(changes, x) & ~uint64_t{1} & ~uint64_t{0} << pixels;
    size_t after = x + std::countr_zero(later);
    if (later == 0 || bytes == kComparedBytes) [[unlikely]] {
      const auto most = static_cast<uint32_t>(std::min<size_t>(kLongestRepeat, kChannels * (width - x)));
      // A repeat that may go on is followed, unless a run takes over.
      if (after < x + 28) {
        for (uint32_t more = kComparedBytes; more == kComparedBytes && bytes < most; bytes += more)
          more = sameBytes(at + bytes, at + bytes - 1 - offset);
      }
      pixels = std::min(bytes, most) / kChannels;
      after = nextChange(changes, x + std::max<size_t>(pixels, 1));
    }
    const uint32_t symbol = symbolOfOffset(offset);
    const uint32_t repeat = (kChannels * pixels - kShortestRepeat) | symbol << 8 |
                            (RepeatSearch::kExtras % 256 + symbol / 2) << 16 |
                            RepeatSearch::kNothing % 256 << 24;
    const uint32_t isPixel = pixels == 0 ? ~0U : 0;
    const uint32_t head = repeat ^ ((repeat ^ loadAt<uint32_t>(at)) & isPixel);
    const size_t bank = 256 & ~isPixel;
    const uint32_t runBytes = kChannels * (static_cast<uint32_t>(after - x - pixels) + isPixel);
    std::memcpy(&next->bytes, &head, sizeof head);
    next->bank = bank;
    next->extra = offset | isPixel;
    next->runBytes = runBytes;
    for (uint32_t i = 0; i < kChannels; ++i)
      ++search.symbolCounts[bank * (i == 0 ? 1 : 2) + (head >> 8 * i & 255)];
    countRun(cutLongRun(runBytes, countRun));
    x = after;
  }
  search.tokenCount = next - search.tokens.data();
}

template <uint32_t kChannels>
size_t searchRowOf(RepeatSearch& search, const uint8_t* pixels, const uint8_t* rows, size_t first) {
  std::ranges::fill(search.changes, 0);
  search.changes[0] = 1;
  for (size_t left = 0, width = search.width; pixels && left < width; left += 64)
    search.changes[left / 64] = changedPixels(pixels, width, left);
  const size_t count = lookUpChanges<kChannels>(search, rows, first);
  followLeads<kChannels>({search.leads.data(), count}, rows + first, search.found.data());
  // The row's end stops a run as a change does.
  search.changes[search.width / 64] |= uint64_t{1} << search.width % 64;
  chooseTokens<kChannels>(search, rows + first);
  return count;
}

// `first` is the position of the row's first sample.
size_t searchRow(RepeatSearch& search, const uint8_t* pixels, const uint8_t* rows, size_t first) {
  return (search.channels == 3 ? searchRowOf<3> : searchRowOf<4>)(search, pixels, rows, first);
}

// Flattened, so that the writer lives in registers, where its own stores cannot alias it.
template <uint32_t kChannels>
[[gnu::flatten]] BitWriter writeTokensOf(std::span<const Token> tokens, const BlockCode& code,
                                         const BitWriter& given) {
  std::array<uint64_t, RepeatSearch::kNothing + 1> values;
  std::array<uint32_t, RepeatSearch::kNothing + 1> counts;
  const auto define = [&](uint32_t symbol, Bits bits) HWY_ATTR {
    values[symbol] = bits.value;
    counts[symbol] = bits.count;
  };
  std::array<Bits, kLongestRepeat + 1> runs;
  for (uint32_t byte = 0; byte < 256; ++byte) define(byte, code.symbol(byte));
  for (uint32_t length = kShortestRepeat; length <= kLongestRepeat; ++length) {
    define(RepeatSearch::kLengths + length, code.length(length));
    runs[length] = code.length(length) + code.distanceSymbol(rangedDistance(kChannels).symbol);
  }
  for (uint32_t i = 0; i < kDistanceSymbols; ++i)
    define(RepeatSearch::kDistances + i, code.distanceSymbol(i));
  for (uint32_t half = 0; half < kDistanceSymbols / 2; ++half) {
    const uint32_t bits = std::max(half, 1U) - 1;
    define(RepeatSearch::kExtras + half, {(1U << bits) - 1, bits});
  }
  define(RepeatSearch::kNothing, {});

  BitWriter writer = given;
  const auto putRun = [&](uint32_t bytes) HWY_ATTR { writer.put(runs[bytes]); };
  for (const Token& token : tokens) {
    const auto part = [&](uint32_t i) HWY_ATTR {
      return Bits{values[token.symbol(i)], counts[token.symbol(i)]};
    };
    const uint32_t runBytes = token.runBytes;
    if (runBytes == kStartOfRow) [[unlikely]] {
      writer.put(part(0));
      continue;
    }
    Bits last{part(2).value & token.extra, part(2).count};
    if (kChannels == 4) last = last + part(3);
    writer.put(part(0) + (part(1) + last));
    putRun(cutLongRun(runBytes, putRun));
  }
  return writer;
}

BitWriter writeTokens(const RepeatSearch& search, const BlockCode& code, const BitWriter& writer) {
  const std::span tokens(search.tokens.data(), search.tokenCount);
  return (search.channels == 3 ? writeTokensOf<3> : writeTokensOf<4>)(tokens, code, writer);
}

}  // namespace
}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(searchRow);
HWY_EXPORT(writeTokens);

// Few enough to stay in the cache, and enough to repay a code.
constexpr size_t kTokensInABlock = 12'000;

RepeatCoder::RepeatCoder(std::span<const uint8_t> rows, uint32_t width, uint32_t channels)
    : rows_(rows.data()),
      search_{.width = width,
              .channels = channels,
              .tokens = Buffer<RepeatSearch::Token>(kTokensInABlock + width + 1),
              .leads = Buffer<RepeatSearch::Lead>(width),
              .found = Buffer<uint32_t>(width),
              .changes = std::vector<uint64_t>(width / 64 + 2)},
      // A repeat of three bytes takes at most 41 bits, and a literal 14. What is left holds later headers.
      room_(2 * rows.size() + kMostBlockFramingBytes),
      writer_(room_.data()) {}

size_t RepeatCoder::addRow(const uint8_t* pixels) {
  if (search_.tokenCount >= kTokensInABlock) endBlock();
  const uint32_t first = position_ + 1;
  position_ = first + search_.channels * search_.width;
  return HWY_DYNAMIC_DISPATCH(searchRow)(search_, pixels, rows_, first);
}

SymbolCounts RepeatCoder::counts() const {
  SymbolCounts counts;
  std::copy_n(search_.symbolCounts.begin(), 256, counts.symbols.begin());
  std::copy_n(&search_.symbolCounts[RepeatSearch::kDistances], kDistanceSymbols, counts.distances.begin());
  uint32_t runs = 0;
  for (uint32_t length = kShortestRepeat; length <= kLongestRepeat; ++length) {
    counts.symbols[rangedLength(length).symbol] +=
        search_.symbolCounts[RepeatSearch::kLengths + length] + search_.runCounts[length];
    runs += search_.runCounts[length];
  }
  counts.distances[rangedDistance(search_.channels).symbol] += runs;
  return counts;
}

uint64_t RepeatCoder::bits() const { return writtenBits_ + counts().bits(); }

void RepeatCoder::endBlock() {
  const SymbolCounts counted = counts();
  writtenBits_ += counted.bits();
  const BlockCode code(counted);
  code.writeHeader(writer_);
  writer_ = HWY_DYNAMIC_DISPATCH(writeTokens)(search_, code, writer_);
  writer_.put(code.symbol(kEndOfBlock));
  search_.tokenCount = 0;
  search_.symbolCounts = {};
  search_.runCounts = {};
}

Deflated RepeatCoder::finish() && {
  endBlock();
  const size_t size = writer_.finish() - room_.data();
  return {std::move(room_), size};
}

}  // namespace karat
#endif
