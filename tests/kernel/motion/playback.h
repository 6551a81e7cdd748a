// Animated files as a viewer shows them, read by giflib and libwebp.
#pragma once

#include <string>
#include <vector>

#include "kernel/draw/frame.h"

namespace karat::test {

struct Playback {
  std::vector<Frame> frames;
  std::vector<int> milliseconds;  // for which each shows
  int plays = 1;
};

// A GIF or a WebP, by its content. Throws if it is damaged.
Playback play(const std::string& file);

}  // namespace karat::test
