// Colour distance in YIQ (Kotsarenko and Ramos, 2010) and anti-aliasing detection (Vysniauskas, 2009), with
// the choices that make the counts equal pixelmatch 7.1's.
#pragma once

#include <cstdint>

#include "oracle/compare/picture_pair.h"

namespace karat {

// How many rows either way isAntiAliased looks.
inline constexpr uint32_t kAntiAliasingReach = 2;

bool exceedsYiqThreshold(const PicturePair& pair, uint32_t x, uint32_t y, double threshold);

// Whether, in either picture, the pixel lies on a slope of brightness that ends in an area flat in both.
bool isAntiAliased(const PicturePair& pair, uint32_t x, uint32_t y);

}  // namespace karat
