#include "oracle/compare/score.h"

#include <algorithm>
#include <cstring>

namespace karat {
namespace {

constexpr uint32_t kTileWidth = 128;

// Columns [left, right) of rows [top, bottom).
struct TileArea {
  uint32_t left;
  uint32_t top;
  uint32_t right;
  uint32_t bottom;

  uint32_t width() const { return right - left; }
};

TileArea widenedWithin(const PicturePair& pair, const TileArea& area, uint32_t margin) {
  return {area.left - std::min(area.left, margin), area.top - std::min(area.top, margin),
          std::min(area.right + margin, pair.width), std::min(area.bottom + margin, pair.height)};
}

bool looksTheSame(const PicturePair& pair, const TileArea& area) {
  const size_t offset = size_t{4} * area.left;
  for (uint32_t y = area.top; y < area.bottom; ++y) {
    if (std::memcmp(pair.expected.shown(y) + offset, pair.actual.shown(y) + offset,
                    size_t{4} * area.width()) != 0) {
      return false;
    }
  }
  return true;
}

struct TilePair {
  std::array<OpaqueTile, 2> tiles;
  bool translucent = false;
};

TilePair cutTiles(const PicturePair& pair, const TileArea& area, uint32_t margin, int ground) {
  const TileArea source = widenedWithin(pair, area, margin);
  const size_t width = area.width() + 2 * margin;
  const size_t height = area.bottom - area.top + 2 * margin;
  TilePair result;
  for (OpaqueTile& tile : result.tiles) {
    tile = {width, height};
    for (std::vector<uint8_t>& channel : tile.channels) channel.resize(width * height);
  }
  std::vector<Mark> marks(source.width());
  for (size_t row = 0; row < height; ++row) {
    const uint32_t y = std::clamp<size_t>(area.top + row, margin, pair.height - 1 + margin) - margin;
    pair.markIgnored(y, source.left, marks);
    const std::array rows{pair.expected.shown(y), pair.actual.shown(y)};
    for (size_t column = 0; column < width; ++column) {
      const size_t x = std::clamp<size_t>(area.left + column, margin, pair.width - 1 + margin) - margin;
      for (size_t side = 0; side < 2; ++side) {
        // An ignored pixel is the expected one on both sides, or the filters would carry it to its
        // neighbours.
        const uint8_t* pixel = rows[marks[x - source.left] == Mark::Ignored ? 0 : side] + 4 * x;
        const int alpha = pixel[3];
        result.translucent |= alpha != 255;
        for (size_t c = 0; c < 3; ++c) {
          result.tiles[side].channels[c][row * width + column] =
              alpha == 255 ? pixel[c] : (pixel[c] * alpha + ground * (255 - alpha) + 127) / 255;
        }
      }
    }
  }
  return result;
}

double sumTileErrors(const ScoreMetric& metric, const PicturePair& pair, const TileArea& area) {
  const TilePair overBlack = cutTiles(pair, area, metric.margin, 0);
  Plane errors = metric.errors(overBlack.tiles[0], overBlack.tiles[1]);
  if (overBlack.translucent) {
    const TilePair overWhite = cutTiles(pair, area, metric.margin, 255);
    const Plane others = metric.errors(overWhite.tiles[0], overWhite.tiles[1]);
    for (size_t i = 0; i < errors.size(); ++i) errors[i] = std::max(errors[i], others[i]);
  }
  double sum = 0;
  std::vector<Mark> marks(area.width());
  for (size_t row = 0; row < errors.height; ++row) {
    pair.markIgnored(area.top + row, area.left, marks);
    for (size_t x = 0; x < errors.width; ++x)
      sum += marks[x] == Mark::Ignored ? 0 : errors[row * errors.width + x];
  }
  return sum;
}

}  // namespace

const ScoreMetric* scoreMetricOf(const v1::CompareOptions& options) {
  if (options.metric() == v1::CompareOptions::FLIP) return &kFlip;
  return options.metric() == v1::CompareOptions::SSIM ? &kDissimilarity : nullptr;
}

double sumErrors(const ScoreMetric& metric, const PicturePair& pair, uint32_t top, uint32_t bottom) {
  double sum = 0;
  for (uint32_t left = 0; left < pair.width; left += kTileWidth) {
    const TileArea area{left, top, std::min(left + kTileWidth, pair.width), bottom};
    if (!looksTheSame(pair, widenedWithin(pair, area, metric.margin)))
      sum += sumTileErrors(metric, pair, area);
  }
  return sum;
}

}  // namespace karat
