// Chooses how a band of a picture's rows is filtered and compressed.
#pragma once

#include "kernel/draw/frame.h"
#include "kernel/image/png_writer.h"

namespace karat {

// For samples of 8 or 16 bits. With 3 channels it leaves alpha out.
PngBand encodePngBand(const FrameView& band, uint32_t channels);

}  // namespace karat
