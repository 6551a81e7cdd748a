// The decoders behind decode.h. Each borrows its bytes, and reads only the header until it is asked for
// pixels.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "kernel/asset/decode.h"

namespace karat {

class AssetDecoder {
 public:
  virtual ~AssetDecoder() = default;

  // As stored: not yet upright, and in the colours of `icc`. A decoder makes as many of the halvings as save
  // it work. It may be called once.
  virtual DecodedImage decode(int halvings) = 0;

  ImageSize size;
  int orientation = 1;
  std::string icc;  // empty for sRGB
  // The four bytes of a pixel are cyan, magenta, yellow and black, with 255 for no ink.
  bool cmyk = false;
};

std::unique_ptr<AssetDecoder> openPngAsset(std::string_view bytes);
std::unique_ptr<AssetDecoder> openJpegAsset(std::string_view bytes);
std::unique_ptr<AssetDecoder> openWebpAsset(std::string_view bytes);

}  // namespace karat
