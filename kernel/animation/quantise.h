// Pixels -> at most 255 colours, in integers, so that a GIF too has the same bytes on every machine.
//
// It is made for drawings. Flat areas keep their exact colours and are never dithered, small bright things
// are not outvoted by a large gradient, and the dither is tied to the frame, so it does not crawl between
// frames.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernel/base/buffer.h"

namespace karat {

struct IndexedPixels {
  std::vector<uint32_t> colours;  // 0xRRGGBB
  // The index after the last colour's stands for a pixel that is less than half opaque.
  Buffer<uint8_t> indices;
};

// The pixels are 0xAARRGGBB, in rows of `width`, and the first lies at (left, top) in its frame. With no more
// than 255 colours they are kept exactly.
IndexedPixels quantise(std::span<const uint32_t> pixels, uint32_t width, uint32_t left, uint32_t top);

}  // namespace karat
