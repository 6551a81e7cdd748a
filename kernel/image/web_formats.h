// JPEG and WebP files from RGBA8 frames. Unlike the image module, these cost nothing to load.
#pragma once

#include <optional>
#include <string>

#include "kernel/draw/frame.h"

namespace karat {

// Over white. `quality` is 1 to 100, and 92 by default.
std::string encodeJpeg(const FrameView& frame, std::optional<int> quality = {});

inline constexpr uint32_t kLongestWebpSide = 16'383;

// Without loss, unless a quality is given.
std::string encodeStillWebp(const FrameView& frame, std::optional<int> quality = {});
// Without loss, from 0xAARRGGBB, which it may change.
std::string encodeArgbWebp(uint32_t* pixels, uint32_t width, uint32_t height);

}  // namespace karat
