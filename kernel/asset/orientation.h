// EXIF's orientation tag, which says how a camera was held.
#pragma once

#include <string_view>

#include "kernel/draw/frame.h"

namespace karat {

// It starts a JPEG's EXIF segment. Some writers keep it in PNG and WebP too.
inline constexpr std::string_view kExifPrefix{"Exif\0\0", 6};

// 1 to 8. As in browsers, a missing or damaged tag means 1: upright already.
int exifOrientation(std::string_view exif);

inline bool swapsAxes(int orientation) { return orientation >= 5; }

// Turns and mirrors RGBA8 pixels so that their orientation is 1.
Frame upright(Frame stored, int orientation);

}  // namespace karat
