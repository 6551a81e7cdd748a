#include "kernel/image/huffman.h"

#include <numeric>
#include <span>

namespace karat {
namespace {

// Of each length of code.
using LengthCounts = std::array<uint32_t, kLongestCode + 1>;

// Huffman's construction, for at least two weights in rising order. Joined nodes arise in rising order too,
// so two queues stand in for a heap. Lengths past `longest` are cut down to it.
LengthCounts countCodeLengths(std::span<const uint32_t> weights, uint32_t longest) {
  const size_t leaves = weights.size();
  std::array<uint32_t, 2 * kLiteralAndLengthSymbols + 1> weight;
  std::array<uint16_t, 2 * kLiteralAndLengthSymbols + 1> parent;
  std::ranges::copy(weights, weight.begin());
  weight[leaves] = UINT32_MAX;
  const size_t root = 2 * leaves - 1;
  for (size_t leaf = 0, joined = leaves + 1, next = joined; next <= root; ++next) {
    weight[next] = UINT32_MAX;
    uint32_t sum = 0;
    for (int child = 0; child < 2; ++child) {
      const size_t lightest = weight[leaf] <= weight[joined] ? leaf++ : joined++;
      sum += weight[lightest];
      parent[lightest] = next;
    }
    weight[next] = sum;
  }
  auto& depth = weight;
  depth[root] = 0;
  for (size_t node = root - 1; node > leaves; --node) depth[node] = depth[parent[node]] + 1;

  LengthCounts counts{};
  uint32_t space = 0;
  for (size_t leaf = 0; leaf < leaves; ++leaf) {
    const uint32_t length = std::min(depth[parent[leaf]] + 1, longest);
    ++counts[length];
    space += 1U << (longest - length);
  }
  // Each round gives one of the longest codes a place beside a shorter one, which moves down a level.
  for (; space > 1U << longest; --space) {
    uint32_t shorter = longest - 1;
    while (counts[shorter] == 0) --shorter;
    --counts[shorter];
    counts[shorter + 1] += 2;
    --counts[longest];
  }
  return counts;
}

uint32_t reversedCode(uint32_t code, uint32_t length) {
  code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
  code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
  code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
  return ((code & 0xff) << 8 | code >> 8) >> (16 - length);
}

// Of entries that hold a count above a symbol of 16 bits. Comparing them would mispredict most branches.
void sortByCount(std::span<uint64_t> entries) {
  constexpr uint32_t kDigitBits = 6;
  std::array<uint64_t, kLiteralAndLengthSymbols> sorted;
  const uint64_t greatest = std::ranges::max(entries);
  for (uint32_t shift = 16; greatest >> shift != 0; shift += kDigitBits) {
    std::array<uint16_t, 1 << kDigitBits> next{};
    for (const uint64_t entry : entries) ++next[(entry >> shift) % next.size()];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
    for (const uint64_t entry : entries) sorted[next[(entry >> shift) % next.size()]++] = entry;
    std::copy_n(sorted.begin(), entries.size(), entries.begin());
  }
}

// `lengths` come as zeros.
void makeCode(std::span<const uint32_t> counts, uint32_t longest, uint8_t* lengths, uint16_t* codes) {
  std::array<uint64_t, kLiteralAndLengthSymbols + 1> rarestFirst;
  size_t used = 0;
  for (uint32_t symbol = 0; symbol < counts.size(); ++symbol) {
    rarestFirst[used] = uint64_t{counts[symbol]} << 16 | symbol;
    used += counts[symbol] != 0 ? 1 : 0;
  }
  // Some decoders refuse a code that is not complete, which takes two symbols.
  for (uint32_t symbol = 0; used < 2; ++symbol) {
    if (counts[symbol] == 0) rarestFirst[used++] = symbol;
  }
  sortByCount({rarestFirst.data(), used});
  std::array<uint32_t, kLiteralAndLengthSymbols> weights;
  for (size_t i = 0; i < used; ++i) weights[i] = rarestFirst[i] >> 16;

  const LengthCounts ofLength = countCodeLengths({weights.data(), used}, longest);
  LengthCounts nextCode{};
  for (uint32_t length = 1; length <= longest; ++length) {
    nextCode[length] = 2 * (nextCode[length - 1] + ofLength[length - 1]);
    for (uint32_t i = 0; i < ofLength[length]; ++i) lengths[rarestFirst[--used] & 0xffff] = length;
  }
  for (size_t symbol = 0; symbol < counts.size(); ++symbol) {
    if (const uint32_t length = lengths[symbol]) codes[symbol] = reversedCode(nextCode[length]++, length);
  }
}

// A header gives the lengths of the codes in an alphabet of its own, which has three symbols for runs.
template <typename Visit>
void describeLengths(std::span<const uint8_t> lengths, Visit visit) {
  for (size_t at = 0; at < lengths.size();) {
    const uint8_t length = lengths[at];
    const bool canRun = length == 0 || (at > 0 && lengths[at - 1] == length);
    const size_t most = canRun ? std::min<size_t>(length == 0 ? 138 : 6, lengths.size() - at) : 1;
    size_t run = 1;
    while (run < most && lengths[at + run] == length) ++run;
    visit(run < 3       ? Ranged{length}
          : length != 0 ? Ranged{16, {run - 3, 2}}
          : run < 11    ? Ranged{17, {run - 3, 3}}
                        : Ranged{18, {run - 11, 7}});
    at += run < 3 ? 1 : run;
  }
}

uint64_t entropyBits(std::span<const uint32_t> counts) {
  // A float's bits are near enough its logarithm, and the same everywhere.
  constexpr int kFractionBits = 23;
  const auto logarithm = [](uint32_t count) { return std::bit_cast<uint32_t>(static_cast<float>(count)); };
  const uint32_t whole = logarithm(std::accumulate(counts.begin(), counts.end(), 0U));
  uint64_t bits = 0;
  for (const uint32_t count : counts)
    bits += uint64_t{count} * std::max(whole - logarithm(count), 1U << kFractionBits);
  return bits >> kFractionBits;
}

}  // namespace

uint64_t SymbolCounts::bits() const {
  uint64_t bits = entropyBits(symbols) + entropyBits(distances);
  for (uint32_t range = 4; range < 28; ++range) bits += symbols[kEndOfBlock + 1 + range] * (range / 4 - 1);
  for (uint32_t range = 2; range < kDistanceSymbols; ++range) bits += distances[range] * (range / 2 - 1);
  return bits;
}

BlockCode::BlockCode(SymbolCounts counts) {
  counts.symbols[kEndOfBlock] = 1;
  makeCode(counts.symbols, kLongestCode, lengths_.data(), codes_.data());
  makeCode(counts.distances, kLongestCode, &lengths_[kLiteralAndLengthSymbols],
           &codes_[kLiteralAndLengthSymbols]);
}

void BlockCode::writeHeader(BitWriter& writer) const {
  constexpr std::array<uint8_t, 19> kOrder{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
  std::array<uint32_t, kOrder.size()> counts{};
  describeLengths(lengths_, [&](Ranged entry) { ++counts[entry.symbol]; });
  std::array<uint8_t, kOrder.size()> lengths{};
  std::array<uint16_t, kOrder.size()> codes{};
  makeCode(counts, 7, lengths.data(), codes.data());

  constexpr Bits kDynamicAndNotLast{0b100, 3};
  writer.put(kDynamicAndNotLast + Bits{kLiteralAndLengthSymbols - 257, 5} + Bits{kDistanceSymbols - 1, 5} +
             Bits{kOrder.size() - 4, 4});
  for (const uint8_t symbol : kOrder) writer.put({lengths[symbol], 3});
  describeLengths(lengths_, [&](Ranged entry) {
    writer.put(Bits{codes[entry.symbol], lengths[entry.symbol]} + entry.extra);
  });
}

}  // namespace karat
