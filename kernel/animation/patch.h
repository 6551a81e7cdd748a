// The part of a frame that an animated file stores, and its two encodings.
#pragma once

#include <string>

#include "kernel/animation/animation.h"

namespace karat {

struct Patch {
  uint32_t left = 0;
  uint32_t top = 0;
  uint32_t width = 0;
  uint32_t height = 0;
  // Whether it lies over the frame before, which shows through its transparent pixels, or replaces it.
  bool overlays = false;
  Buffer<uint32_t> pixels;  // 0xAARRGGBB, and 0 where transparent
};

// How long a frame shows, in units of which a second has `ticks`. Rounding does not add up over the frames.
uint32_t frameTicks(const AnimationStyle& style, uint32_t index, double ticks);

std::string encodeGifFrame(const AnimationStyle& style, uint32_t index, const FrameView& frame, Patch patch);
std::string encodeWebpFrame(const AnimationStyle& style, uint32_t index, const FrameView& frame, Patch patch);

inline void appendLittleEndian(std::string& bytes, uint64_t value, int size) {
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> 8 * i);
}

}  // namespace karat
