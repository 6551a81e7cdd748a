// Blend2D's PNG encoder, at its quickest level that compresses.
#pragma once

#include <blend2d/blend2d.h>

#include "kernel/base/error.h"

namespace karat::bench {

// Returns the file's size.
inline size_t encodeWithBlend2d(const BLImage& image) {
  BLImageCodec codec;
  BLImageEncoder encoder;
  BLArray<uint8_t> png;
  if (codec.find_by_name("PNG") != BL_SUCCESS || codec.create_encoder(&encoder) != BL_SUCCESS ||
      encoder.set_property("compression", BLVar(1)) != BL_SUCCESS ||
      encoder.write_frame(png, image) != BL_SUCCESS) {
    fail(ErrorCode::Fault, "Blend2D could not encode");
  }
  return png.size();
}

}  // namespace karat::bench
