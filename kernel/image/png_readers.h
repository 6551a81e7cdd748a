// The two PNG decoders. Both borrow the file's bytes.
#pragma once

#include <memory>

#include "kernel/image/png_file.h"

namespace karat {

// True for what screenshots and renderers write: 8-bit RGB or RGBA, not interlaced.
bool suitsFastReader(const PngFile& png);

// ISA-L and vector filters.
std::unique_ptr<ImageReader> openFastPng(PngFile png);

// libspng, for any PNG. An interlaced picture is held whole.
std::unique_ptr<ImageReader> openGeneralPng(PngFile png);

}  // namespace karat
