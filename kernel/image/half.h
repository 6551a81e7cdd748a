// IEEE half floats on the host.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

namespace karat {

inline float floatFromHalf(uint16_t half) {
  const uint32_t size = half & 0x7fffU;
  const float value = size < 0x0400   ? static_cast<float>(size) * 0x1p-24F
                      : size < 0x7c00 ? std::bit_cast<float>((size << 13) + (112U << 23))
                                      : std::bit_cast<float>(size << 13 | 0x7f800000U);
  return half == size ? value : -value;
}

// The half that is exactly this, if it is one that a lane could have stored: finite, and without a minus
// sign.
inline std::optional<uint16_t> exactHalf(float value) {
  if (std::signbit(value) || !(value <= 65504)) return std::nullopt;
  const auto half = value < 0x1p-14F
                        ? static_cast<uint16_t>(value * 0x1p24F)
                        : static_cast<uint16_t>((std::bit_cast<uint32_t>(value) >> 13) - (112U << 10));
  return floatFromHalf(half) == value ? std::optional(half) : std::nullopt;
}

}  // namespace karat
