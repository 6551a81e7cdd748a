#include "kernel/image/adler.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/image/adler.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The checksum is the sum of the bytes, and the sum in which each is weighted by its distance from the end.
struct Sums {
  uint64_t plain = 0;
  uint64_t weighted = 0;
};

#if HWY_TARGET != HWY_SCALAR

// Seen as a table with a vector in each row, a byte's weight is a multiple of the rows from it to the end,
// less its column. So the loop needs only additions: running totals of the rows, and totals of the columns.
size_t addVectors(std::span<const uint8_t> bytes, Sums& sums) {
  const hn::ScalableTag<uint8_t> d8;
  const hn::ScalableTag<uint16_t> d16;
  const hn::ScalableTag<uint64_t> d64;
  const size_t columns = hn::Lanes(d8);
  // A column's total must fit 16 bits.
  const size_t size = std::min<size_t>(bytes.size() / columns, 256) * columns;

  auto total = hn::Zero(d64), totalOfTotals = total;
  auto pairs = hn::Zero(d16), odd = pairs;
#pragma GCC unroll 4
  for (size_t at = 0; at < size; at += columns) {
    const auto row = hn::LoadU(d8, bytes.data() + at);
    total = hn::Add(total, hn::SumsOf8(row));
    totalOfTotals = hn::Add(totalOfTotals, total);
    pairs = hn::Add(pairs, hn::BitCast(d16, row));
    odd = hn::Add(odd, hn::ShiftRight<8>(hn::BitCast(d16, row)));
  }
  HWY_ALIGN uint16_t evens[hn::MaxLanes(d16)];
  HWY_ALIGN uint16_t odds[hn::MaxLanes(d16)];
  hn::Store(hn::Sub(pairs, hn::ShiftLeft<8>(odd)), d16, evens);
  hn::Store(odd, d16, odds);
  uint32_t byColumn = 0;
  for (uint32_t pair = 0; pair < columns / 2; ++pair)
    byColumn += 2 * pair * (evens[pair] + odds[pair]) + odds[pair];

  sums.weighted += size * sums.plain + columns * hn::GetLane(hn::SumOfLanes(d64, totalOfTotals)) - byColumn;
  sums.plain += hn::GetLane(hn::SumOfLanes(d64, total));
  return size;
}

#else

size_t addVectors(std::span<const uint8_t>, Sums&) { return 0; }

#endif

// The sums fit 64 bits for up to 256 MB, far more than a band of rows.
uint32_t checksumOf(std::span<const uint8_t> bytes, uint32_t modulus) {
  Sums sums{1, 0};
  while (const size_t done = addVectors(bytes, sums)) bytes = bytes.subspan(done);
  for (const uint8_t byte : bytes) sums.weighted += sums.plain += byte;
  return static_cast<uint32_t>(sums.weighted % modulus << 16 | sums.plain % modulus);
}

}  // namespace
}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(checksumOf);

constexpr uint32_t kAdlerModulus = 65521;

Adler32 Adler32::of(std::span<const uint8_t> bytes) {
  return {HWY_DYNAMIC_DISPATCH(checksumOf)(bytes, kAdlerModulus), bytes.size()};
}

void Adler32::append(const Adler32& later) {
  // Both plain sums start from 1, which must count only once.
  const uint64_t carried = (value & 0xffff) + kAdlerModulus - 1;
  const uint64_t plain = carried + (later.value & 0xffff);
  const uint64_t weighted = (value >> 16) + (later.value >> 16) + later.length * carried;
  value = static_cast<uint32_t>(weighted % kAdlerModulus << 16 | plain % kAdlerModulus);
  length += later.length;
}

}  // namespace karat
#endif
