// zlib's checksum. Decoding a screenshot is little more than copying, so this runs at the speed of a copy
// too: about three times ISA-L's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace karat {

struct Adler32 {
  uint32_t value = 1;
  size_t length = 0;

  static Adler32 of(std::span<const uint8_t> bytes);

  // Becomes the checksum of these bytes followed by those.
  void append(const Adler32& later);
};

}  // namespace karat
