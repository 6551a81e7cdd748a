// The scan's fixed window: what 8x8 pixels say about thin lines.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernel/base/buffer.h"

namespace karat {

inline constexpr int kCellSide = 8;

// Integer sums over one cell. `gx` and `gy` are the Scharr gradients of its pixels' thin ink.
struct CellSums {
  int64_t thin = 0;
  int64_t thinTimesX = 0;  // x and y count from the cell's first pixel
  int64_t thinTimesY = 0;
  int64_t gxx = 0;
  int64_t gyy = 0;
  int64_t gxy = 0;
};

// The line that a cell's thin ink follows. All zero if there is little of it, or if it has no one direction,
// as in noise and most of a glyph.
struct Cell {
  static constexpr float kDirectionUnit = 16384;
  static constexpr float kPositionUnit = 16;

  uint16_t thin = 0;
  int16_t directionX = 0;  // a unit vector
  int16_t directionY = 0;
  uint8_t centreX = 0;  // of the thin ink, from the cell's corner
  uint8_t centreY = 0;

  bool operator==(const Cell&) const = default;
};

struct CellGrid {
  uint32_t columns = 0;
  uint32_t rows = 0;
  Buffer<Cell> cells;  // row by row
};

// The direction is the minor eigenvector of the gradients' structure tensor. Division and square roots are
// exactly rounded, so every machine agrees.
inline Cell cellFromSums(const CellSums& sums) {
  constexpr int64_t kLeastThin = 8;
  // Of the difference of the eigenvalues over their sum, which is 1 for a perfect line.
  constexpr float kLeastCoherence = 0.7F;
  if (sums.thin < kLeastThin) return {};
  const auto cosine = static_cast<float>(sums.gxx - sums.gyy);  // of twice the gradients' angle, unnormalised
  const auto sine = static_cast<float>(2 * sums.gxy);
  const float least = kLeastCoherence * static_cast<float>(sums.gxx + sums.gyy);
  const float spreadSquared = cosine * cosine + sine * sine;
  if (spreadSquared <= least * least) return {};

  const float major = std::abs(cosine) + std::sqrt(spreadSquared);
  const float toUnit = Cell::kDirectionUnit / std::sqrt(major * major + sine * sine);
  const auto along = static_cast<int16_t>(major * toUnit);
  const auto aside = static_cast<int16_t>(-sine * toUnit);
  const float toPosition = Cell::kPositionUnit / static_cast<float>(sums.thin);
  const auto centre = [&](int64_t moment) {
    return static_cast<uint8_t>(static_cast<float>(moment) * toPosition + (Cell::kPositionUnit + 1) / 2);
  };
  const bool steep = cosine >= 0;
  return {static_cast<uint16_t>(sums.thin), steep ? aside : along, steep ? along : aside,
          centre(sums.thinTimesX), centre(sums.thinTimesY)};
}

// A cell's line in the frame's coordinates.
struct CellLine {
  float x = 0;
  float y = 0;
  float directionX = 0;
  float directionY = 0;

  CellLine() = default;
  CellLine(const Cell& cell, int column, int row)
      : x(static_cast<float>(column * kCellSide) + static_cast<float>(cell.centreX) / Cell::kPositionUnit),
        y(static_cast<float>(row * kCellSide) + static_cast<float>(cell.centreY) / Cell::kPositionUnit),
        directionX(static_cast<float>(cell.directionX) / Cell::kDirectionUnit),
        directionY(static_cast<float>(cell.directionY) / Cell::kDirectionUnit) {}

  // The signed distances of a point from here, along the line and across it.
  float along(float pointX, float pointY) const {
    return (pointX - x) * directionX + (pointY - y) * directionY;
  }
  float across(float pointX, float pointY) const {
    return (pointY - y) * directionX - (pointX - x) * directionY;
  }
  // The sine of the angle between two lines.
  float sineTo(const CellLine& other) const {
    return directionX * other.directionY - directionY * other.directionX;
  }
};

}  // namespace karat
