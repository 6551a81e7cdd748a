// Metrics that give each pixel an error from its neighbourhood, and are judged by the mean: FLIP and SSIM.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "oracle/compare/picture_pair.h"
#include "oracle/compare/plane.h"

namespace karat {

// A piece of a picture over a plain ground, with a margin in which the picture's border is repeated.
struct OpaqueTile {
  size_t width = 0;
  size_t height = 0;
  std::array<std::vector<uint8_t>, 3> channels;  // sRGB
};

struct ScoreMetric {
  uint32_t margin;
  // For the pixels inside the margin; 0 where the tiles agree.
  Plane (*errors)(const OpaqueTile& expected, const OpaqueTile& actual);
};

extern const ScoreMetric kFlip;
extern const ScoreMetric kDissimilarity;  // 1 - SSIM

// Null for the metrics that count pixels.
const ScoreMetric* scoreMetricOf(const v1::CompareOptions& options);

// Over the pixels of rows [top, bottom) that are not ignored. Translucent pixels are seen over black and over
// white, and the larger error counts.
double sumErrors(const ScoreMetric& metric, const PicturePair& pair, uint32_t top, uint32_t bottom);

}  // namespace karat
