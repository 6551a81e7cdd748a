#include "oracle/compare/yiq.h"

#include <array>
#include <cstring>

namespace karat {
namespace {

struct Spot {
  uint32_t x;
  uint32_t y;
};

using Rgb = std::array<double, 3>;

const uint8_t* shownAt(const RowRing& picture, Spot spot) {
  return picture.shown(spot.y) + size_t{4} * spot.x;
}

// Translucent pixels are seen over a ground that changes from pixel to pixel, so that no colour can hide in
// it. Its green and blue flip with the byte offset, at the golden ratio and at its square.
Rgb groundAt(const PicturePair& pair, Spot spot) {
  const double offset = 4 * (static_cast<double>(spot.y) * pair.width + spot.x);
  const auto flipping = [&](double period) {
    return static_cast<uint64_t>(offset / period) % 2 == 0 ? 48.0 : 207.0;
  };
  return {48, flipping(1.618033988749895), flipping(2.618033988749895)};
}

Rgb seenDifference(const PicturePair& pair, Spot spot, const uint8_t* a, const uint8_t* b) {
  Rgb difference{};
  if (a[3] == 255 && b[3] == 255) {
    for (size_t c = 0; c < 3; ++c) difference[c] = a[c] - b[c];
  } else {
    const Rgb ground = groundAt(pair, spot);
    for (size_t c = 0; c < 3; ++c)
      difference[c] = (a[c] * a[3] - b[c] * b[3] - ground[c] * (a[3] - b[3])) / 255;
  }
  return difference;
}

double project(const Rgb& colour, const Rgb& axis) {
  return colour[0] * axis[0] + colour[1] * axis[1] + colour[2] * axis[2];
}

constexpr Rgb kLumaAxis{0.29889531, 0.58662247, 0.11448223};
constexpr Rgb kInPhaseAxis{0.59597799, -0.27417610, -0.32180189};
constexpr Rgb kQuadratureAxis{0.21147017, -0.52261711, 0.31114694};

// Calls isAlike on each neighbour, column by column, and says whether three are. The border counts as one.
template <typename IsAlike>
bool hasThreeAlike(const PicturePair& pair, Spot centre, IsAlike isAlike) {
  const Spot first{std::max(centre.x, 1U) - 1, std::max(centre.y, 1U) - 1};
  const Spot last{std::min(centre.x + 1, pair.width - 1), std::min(centre.y + 1, pair.height - 1)};
  int alike = last.x - first.x < 2 || last.y - first.y < 2 ? 1 : 0;
  for (uint32_t x = first.x; x <= last.x; ++x) {
    for (uint32_t y = first.y; y <= last.y; ++y) {
      if ((x != centre.x || y != centre.y) && isAlike(Spot{x, y}) && ++alike == 3) return true;
    }
  }
  return false;
}

bool isFlatInBoth(const PicturePair& pair, Spot spot) {
  const auto isFlat = [&](const RowRing& picture) {
    const uint8_t* centre = shownAt(picture, spot);
    return hasThreeAlike(pair, spot,
                         [&](Spot other) { return std::memcmp(centre, shownAt(picture, other), 4) == 0; });
  };
  return isFlat(pair.expected) && isFlat(pair.actual);
}

bool liesOnSlope(const PicturePair& pair, const RowRing& picture, Spot spot) {
  struct Extreme {
    double step = 0;
    Spot where{};
  } darkest, brightest;
  const uint8_t* centre = shownAt(picture, spot);
  const bool onPlateau = hasThreeAlike(pair, spot, [&](Spot other) {
    const double step = project(seenDifference(pair, spot, centre, shownAt(picture, other)), kLumaAxis);
    if (step > darkest.step) darkest = {step, other};
    if (step < brightest.step) brightest = {step, other};
    return step == 0;
  });
  return !onPlateau && darkest.step != 0 && brightest.step != 0 &&
         (isFlatInBoth(pair, darkest.where) || isFlatInBoth(pair, brightest.where));
}

}  // namespace

bool exceedsYiqThreshold(const PicturePair& pair, uint32_t x, uint32_t y, double threshold) {
  constexpr double kLargestSquaredDistance = 35215;
  const Spot spot{x, y};
  const Rgb difference = seenDifference(pair, spot, shownAt(pair.expected, spot), shownAt(pair.actual, spot));
  const double luma = project(difference, kLumaAxis);
  const double inPhase = project(difference, kInPhaseAxis);
  const double quadrature = project(difference, kQuadratureAxis);
  return 0.5053 * luma * luma + 0.299 * inPhase * inPhase + 0.1957 * quadrature * quadrature >
         kLargestSquaredDistance * threshold * threshold;
}

bool isAntiAliased(const PicturePair& pair, uint32_t x, uint32_t y) {
  return liesOnSlope(pair, pair.expected, {x, y}) || liesOnSlope(pair, pair.actual, {x, y});
}

}  // namespace karat
