// A zlib stream that is spread over chunks, inflated by ISA-L a piece at a time.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "kernel/base/buffer.h"
#include "kernel/image/adler.h"

struct inflate_state;

namespace karat {

class PngInflater {
 public:
  explicit PngInflater(std::span<const std::string_view> chunks);

  // Gives fewer than `size` bytes only at the end of the stream, whose checksum has then been verified.
  size_t readSome(uint8_t* out, size_t size);

  // Fails unless everything has been read and the checksum holds.
  void requireEnd();

 private:
  inflate_state& state();
  bool refill();
  uint8_t takeByte();
  void verifyChecksum();

  std::span<const std::string_view> unread_;
  Buffer<uint8_t> state_;
  Buffer<uint8_t> joined_;
  Adler32 checksum_;
};

}  // namespace karat
