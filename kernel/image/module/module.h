// What the module for EXR, TIFF, JPEG and WebP offers. It shares Karat's headers but links none of its
// libraries, and throws karat::Error.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "kernel/image/formats.h"
#include "kernel/image/image.h"

namespace karat {

// Allocates nothing for pixels until the first read, so that the caller can refuse a size.
struct ModuleDecoder {
  virtual ~ModuleDecoder() = default;

  // Rows are asked for in order, and stored as RGBA without padding.
  virtual void read(uint32_t top, uint32_t rows, uint8_t* storage) = 0;

  ImageInfo info;
  std::string icc;          // takes the place of info.profile unless empty
  size_t workingBytes = 0;  // what a C library will allocate for itself, from the first read on
};

struct ImageModule {
  std::unique_ptr<ModuleDecoder> (*open)(FileFormat format, std::string_view bytes);
  // Only EXR, from halves or floats, and TIFF, from RGBA8 or RGBA16.
  std::string (*encode)(FileFormat format, const FrameView& frame);
};

extern "C" const ImageModule* karatImageModule();

}  // namespace karat
