// Numbers as drawings write them: a few digits, perhaps with a point.
#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>

namespace karat {

// Appends up to seven digits to `digits`, and returns their count. Eight bytes are read. A loop would cost a
// mispredicted branch for nearly every number.
inline int takeSomeDigits(const char* text, uint64_t& digits) {
  static constexpr std::array<uint32_t, 8> kShifts{1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000};
  constexpr uint64_t kOnes = 0x0101010101010101;
  uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  word ^= kOnes * '0';
  const uint64_t overNine = ((word + kOnes * (0x80 - 10)) | word) & kOnes * 0x80;
  const int count = std::countr_zero(overNine | uint64_t{1} << 63) / 8;
  // With zeros in front, neighbours join into numbers of two digits, then of four, then of eight.
  word = word << (56 - 8 * count) << 8;
  word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
  digits = digits * kShifts[count] + static_cast<uint32_t>(word * 10'000 + (word >> 32));
  return count;
}

// As std::from_chars, for text that starts with a digit, or with a point and a digit. Most such numbers are
// the quotient of two exact doubles, which is rounded correctly and takes a third of the time.
inline std::from_chars_result readDecimal(const char* begin, const char* end, double& value) {
  static constexpr std::array<double, 16> kPowers{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const char* next = begin;
  uint64_t digits = 0;
  const auto takeDigits = [&] {
    const char* const first = next;
    if (end - next >= 8) next += takeSomeDigits(next, digits);
    for (; next != end && static_cast<unsigned char>(*next - '0') < 10; ++next)
      digits = digits * 10 + (*next - '0');
    return next - first;
  };
  const auto whole = takeDigits();
  const bool point = next != end && *next == '.';
  next += point ? 1 : 0;
  const auto places = point ? takeDigits() : 0;
  if (whole + places > 15 || (next != end && (*next | 0x20) == 'e')) {
    // Through a copy, so that the caller's can stay in a register.
    double read = value;
    const std::from_chars_result result = std::from_chars(begin, end, read);
    value = read;
    return result;
  }
  value = static_cast<double>(static_cast<int64_t>(digits)) / kPowers[places];
  return {next, std::errc()};
}

}  // namespace karat
