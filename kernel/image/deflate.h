// Compresses pieces of a deflate stream. Each ends on a byte without ending the stream, and refers to nothing
// before it, so pieces can be made apart and joined.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "kernel/base/buffer.h"

struct isal_hufftables;

namespace karat {

struct Deflated {
  Buffer<uint8_t> room;
  size_t size = 0;

  std::string_view bytes() const { return {reinterpret_cast<const char*>(room.data()), size}; }
};

// ISA-L's level 1, which looks for repeats.
Deflated deflateRepeats(std::span<const uint8_t> bytes);

// A Huffman code whose only repeats are runs of zeros. Filtering anti-aliased drawing leaves such runs, and
// noise that seldom repeats, so this is several times faster than a search and no larger.
class ZeroRunCode {
 public:
  // Suits `typical` best, but can code anything.
  explicit ZeroRunCode(std::span<const uint8_t> typical);

  Deflated deflate(std::span<const uint8_t> bytes) const;

 private:
  std::shared_ptr<isal_hufftables> codes_;
};

}  // namespace karat
