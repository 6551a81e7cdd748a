// Conversions between depths and kinds of alpha.
#pragma once

#include <cstdint>

#include "kernel/draw/frame.h"
#include "kernel/image/image.h"

namespace karat {

// One row of a picture as straight RGBA8, to be looked at. NaN becomes 0.
void convertRowToRgba8(const ImageInfo& info, const uint8_t* row, uint8_t* rgba);

// One row in a format at least as deep, and premultiplied if asked, which only floats can be. Full scale
// stays full scale, so equal colours stay equal across depths.
void widenRow(const ImageInfo& info, const uint8_t* row, PixelFormat format, bool premultiplied,
              uint8_t* out);

// From premultiplied floats of linear light to RGBA16, for looking at. Highlights are rolled off rather than
// clipped, so that differences above white still show.
Frame previewOfLight(const FrameView& frame);

// From RGBA8 to what EXR holds.
Frame toLinearPremultiplied(const FrameView& frame);

// From RGBA8 to what JPEG holds.
Frame overWhite(const FrameView& frame);

}  // namespace karat
