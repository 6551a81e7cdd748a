// The scan's fixed window: what 8x8 pixels say about thin lines.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "kernel/base/buffer.h"

namespace karat {

inline constexpr int kCellSide = 8;

// Integer sums over one cell, of the numbers that measure.h gives each pixel.
struct CellSums {
  int32_t edge = 0;
  int32_t thin = 0;        // of its size, whatever its sign
  int32_t thinTimesX = 0;  // x and y count from the cell's first pixel
  int32_t thinTimesY = 0;
  int32_t gxx = 0;  // products of thin's Scharr gradients
  int32_t gyy = 0;
  int32_t gxy = 0;

  // `thin` is at half scale, and a line has two edges.
  int32_t energy() const { return std::max(edge, 4 * thin); }
};

// The line that a cell's thin ink follows. All zero if the cell's edges are not mostly thin, or if they have
// no one direction, as in noise and most of a glyph.
struct Cell {
  static constexpr int kDirectionUnit = 1 << 14;
  static constexpr int kPositionUnit = 1 << 8;

  int16_t energy = 0;
  int16_t directionX = 0;  // a unit vector
  int16_t directionY = 0;
  int16_t centreX = 0;  // of the thin ink, from the cell's corner
  int16_t centreY = 0;

  bool operator==(const Cell&) const = default;
};

// The direction is the minor eigenvector of the gradients' structure tensor. Division and square roots are
// exactly rounded, so every machine agrees.
inline Cell cellFromSums(const CellSums& sums) {
  // The fold of a gradient stands out from its neighbours too, but by less than half of its cell's edges.
  const bool thin = sums.thin >= 4 && 8 * sums.thin > sums.edge;
  // Of the difference of the eigenvalues over their sum, which is 1 for a perfect line.
  constexpr float kLeastCoherence = 0.6F;
  const auto cosine = static_cast<float>(sums.gxx - sums.gyy);  // of twice the gradients' angle, unnormalised
  const auto sine = static_cast<float>(2 * sums.gxy);
  const float least = kLeastCoherence * static_cast<float>(sums.gxx + sums.gyy);
  const float spreadSquared = cosine * cosine + sine * sine;
  const bool coherent = spreadSquared > least * least;
  if (!coherent || !thin) return {};

  const float major = std::abs(cosine) + std::sqrt(spreadSquared);
  const float toUnit = Cell::kDirectionUnit / std::sqrt(major * major + sine * sine);
  const auto along = static_cast<int16_t>(major * toUnit);
  const auto aside = static_cast<int16_t>(-sine * toUnit);
  const float toPosition = Cell::kPositionUnit / static_cast<float>(sums.thin);
  const auto centre = [&](int32_t moment) {
    return static_cast<int16_t>(static_cast<float>(moment) * toPosition + 0.5F * Cell::kPositionUnit);
  };
  const bool steep = cosine >= 0;
  return {static_cast<int16_t>(sums.energy()), steep ? aside : along, steep ? along : aside,
          centre(sums.thinTimesX), centre(sums.thinTimesY)};
}

// A frame's cells, with a plane for each field and empty cells all round, so that a vector can look at its
// neighbours without a test.
class CellGrid {
 public:
  enum Field { Energy, DirectionX, DirectionY, CentreX, CentreY, FieldCount };
  static constexpr int kBorder = 3;
  static constexpr int kWidestVector = 32;

  // The cells are not set until their row has been cleared.
  CellGrid(int columns, int rows)
      : columns_(columns),
        rows_(rows),
        pitch_(columns + 2 * kBorder + kWidestVector),
        fields_(size_t{FieldCount} * pitch_ * (rows + 2 * kBorder)) {
    for (int row = 0; row < kBorder; ++row) {
      clearRow(-1 - row);
      clearRow(rows + row);
    }
  }

  int columns() const { return columns_; }
  int rows() const { return rows_; }
  const int16_t* field(Field which, int column, int row) const {
    return &fields_[indexOf(which, column, row)];
  }

  Cell at(int column, int row) const {
    const auto get = [&](Field which) { return *field(which, column, row); };
    return {get(Energy), get(DirectionX), get(DirectionY), get(CentreX), get(CentreY)};
  }

  void set(int column, int row, const Cell& cell) {
    int16_t* first = &fields_[indexOf(Energy, column, row)];
    first[Energy * pitch_] = cell.energy;
    first[DirectionX * pitch_] = cell.directionX;
    first[DirectionY * pitch_] = cell.directionY;
    first[CentreX * pitch_] = cell.centreX;
    first[CentreY * pitch_] = cell.centreY;
  }

  void clearRow(int row) {
    std::memset(&fields_[indexOf(Energy, -kBorder, row)], 0, sizeof(int16_t) * FieldCount * pitch_);
  }

 private:
  ptrdiff_t indexOf(Field which, int column, int row) const {
    return (ptrdiff_t{row + kBorder} * FieldCount + which) * pitch_ + column + kBorder;
  }

  int columns_;
  int rows_;
  ptrdiff_t pitch_;
  Buffer<int16_t> fields_;
};

}  // namespace karat
