// The scan's fixed window: what 8x8 pixels say about thin lines.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "kernel/base/buffer.h"

namespace karat {

inline constexpr int kCellSide = 8;

// What a cell needs to hold a line: the sum of its thin ink, and the difference of its structure tensor's
// eigenvalues over their sum, which is 1 for a perfect line.
inline constexpr int kLeastThinInLine = 4;
inline constexpr float kLeastCoherenceInLine = 0.6F;

// The line that a cell's thin ink follows. All zero if the cell's edges are not mostly thin, or if they have
// no one direction, as in noise and most of a glyph.
struct Cell {
  static constexpr int kDirectionUnit = 1 << 14;
  static constexpr int kPositionUnit = 1 << 8;

  // The sum of its edges, or four times that of its thin ink: a line has two edges, and thin is halved.
  int16_t energy = 0;
  int16_t directionX = 0;  // a unit vector
  int16_t directionY = 0;
  int16_t centreX = 0;  // of the thin ink, from the cell's corner
  int16_t centreY = 0;

  bool operator==(const Cell&) const = default;
};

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
  int16_t* field(Field which, int column, int row) { return &fields_[indexOf(which, column, row)]; }

  Cell at(int column, int row) const {
    const auto get = [&](Field which) { return *field(which, column, row); };
    return {get(Energy), get(DirectionX), get(DirectionY), get(CentreX), get(CentreY)};
  }

  void clearRow(int row) {
    std::memset(&fields_[indexOf(Energy, -kBorder, row)], 0, sizeof(int16_t) * FieldCount * pitch_);
  }

  bool operator==(const CellGrid& other) const {
    return columns_ == other.columns_ && std::ranges::equal(fields_, other.fields_);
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
