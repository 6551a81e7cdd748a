// Makes an image smaller without moire, and with the same result on every machine.
#pragma once

#include <cstdint>

#include "kernel/draw/frame.h"

namespace karat {

// A three-lobed Lanczos filter on premultiplied, sRGB-encoded values, summed in integers. It takes and gives
// straight RGBA8. Each side is from 1 to the image's own.
Frame minify(const FrameView& image, uint32_t width, uint32_t height);

}  // namespace karat
