// Animated GIF and WebP files, a frame at a time. A frame's bytes depend only on it and the one before, so
// frames are encoded side by side, and a file of any length takes no more memory than a few of them.
#pragma once

#include <optional>
#include <string>

#include "kernel/draw/frame.h"

namespace karat {

struct AnimationStyle {
  enum class Format { Gif, Webp };

  Format format = Format::Gif;
  uint32_t count = 1;
  double fps = 25;
  uint32_t plays = 0;  // 0 is without end
  // Whether every frame will be. Only then can a GIF leave unchanged pixels out, since it cannot clear one.
  bool opaque = false;
};

// Errors start with "fps" or "plays".
void checkAnimationStyle(const AnimationStyle& style);

// For RGBA8 frames of one size; `previous` is null for frame 0. The first frame's bytes begin with the file's
// header. A GIF has up to 255 colours in each frame, and a WebP is lossless.
std::string encodeAnimationFrame(const AnimationStyle& style, uint32_t index, const FrameView& frame,
                                 const FrameView* previous);

struct FilePiece {
  uint64_t offset = 0;
  std::string bytes;
};

// What must be written over the start of a finished file of that size, if anything.
std::optional<FilePiece> closingPiece(const AnimationStyle& style, uint64_t fileBytes);

}  // namespace karat
