// Scenes are drawn in sRGB, while phones and screenshots often hold Display P3, and print files inks. These
// convert in place, and add Little CMS to the image's libraries if they used it.
#pragma once

#include <string_view>

#include "kernel/asset/decode.h"

namespace karat {

// As in browsers, a profile that cannot be read is taken for sRGB. So is one for grey pictures.
void convertToSrgb(DecodedImage& image, std::string_view icc);

// From CMYK with 255 for no ink, to opaque RGBA. Without a profile the inks are taken as ideal.
void convertInksToSrgb(DecodedImage& image, std::string_view icc);

}  // namespace karat
