// Undoes PNG's row filters, in vector code.
#pragma once

#include "kernel/image/png_filters.h"

namespace karat {

// Each of the `count` filtered rows is a valid PngFilter and then `channels` (3 or 4) bytes a pixel. They
// become RGBA8 rows without padding. `above` is the row before the first, or zeros.
void unfilterRows(const uint8_t* filtered, size_t count, size_t channels, const uint8_t* above, size_t width,
                  uint8_t* rows);

}  // namespace karat
