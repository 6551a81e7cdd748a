// Numbers as drawings write them: a few digits, perhaps with a point.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>

namespace karat {

// As std::from_chars, for text that starts with a digit, or with a point and a digit. Most such numbers are
// the quotient of two exact doubles, which is rounded correctly and takes a third of the time.
inline std::from_chars_result readDecimal(const char* begin, const char* end, double& value) {
  static constexpr std::array<double, 16> kPowers{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const char* next = begin;
  uint64_t digits = 0;
  const auto takeDigits = [&] {
    const char* const first = next;
    for (; next != end && static_cast<unsigned char>(*next - '0') < 10; ++next)
      digits = digits * 10 + (*next - '0');
    return next - first;
  };
  const auto whole = takeDigits();
  const bool point = next != end && *next == '.';
  next += point ? 1 : 0;
  const auto places = point ? takeDigits() : 0;
  if (whole + places > 15 || (next != end && (*next | 0x20) == 'e'))
    return std::from_chars(begin, end, value);
  value = static_cast<double>(static_cast<int64_t>(digits)) / kPowers[places];
  return {next, std::errc()};
}

}  // namespace karat
