// What libwebp allocates by itself to decode a picture.
#pragma once

#include <webp/decode.h>

#include <cstddef>

namespace karat {

// Besides the output. Lossy colour is decoded by rows. Lossless pixels and alpha planes are held whole.
inline size_t webpWorkingBytes(const uint8_t* file, size_t size) {
  constexpr int kLossy = 1;
  WebPBitstreamFeatures picture{};
  if (WebPGetFeatures(file, size, &picture) != VP8_STATUS_OK) return 0;
  const size_t bytesPerPixel = picture.format != kLossy ? 4 : picture.has_alpha ? 5 : 0;
  return bytesPerPixel * static_cast<size_t>(picture.width) * static_cast<size_t>(picture.height);
}

}  // namespace karat
