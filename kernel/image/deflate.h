// Compresses pieces of a deflate stream. Each ends on a byte without ending the stream, and refers to nothing
// before it, so pieces can be made apart and joined. ISA-L would not do: its output varies with the
// processor, and with the address of its state.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "kernel/base/buffer.h"
#include "kernel/draw/frame.h"

namespace karat {

struct Deflated {
  Buffer<uint8_t> room;
  size_t size = 0;

  std::string_view bytes() const { return {reinterpret_cast<const char*>(room.data()), size}; }
};

struct Differences {
  std::span<const uint8_t> bytes;
  // If the bytes are PNG rows of RGBA8, under the Sub filter or all zeros under Up: those rows' pixels. The
  // gaps are then found sooner, and in whole pixels.
  std::optional<FrameView> pixels;
};

// With a Huffman code whose only repeats are runs of zeros. Filtering anti-aliased drawing leaves such runs,
// and noise that seldom repeats, so this is several times faster than a search and hardly larger.
Deflated deflateZeroRuns(const Differences& differences);

// About what that takes, without its header.
uint64_t bitsAsZeroRuns(const Differences& differences);

}  // namespace karat
