#include "kernel/cells/grid.h"

#include <array>

#include "kernel/base/error.h"

namespace karat {

uint32_t colourOfIndex(uint32_t index) {
  static constexpr std::array<uint32_t, 16> kNamed{0x000000, 0xcd3131, 0x0dbc79, 0xe5e510, 0x2472c8, 0xbc3fbc,
                                                   0x11a8cd, 0xe5e5e5, 0x666666, 0xf14c4c, 0x23d18b, 0xf5f543,
                                                   0x3b8eea, 0xd670d6, 0x29b8db, 0xffffff};
  constexpr uint32_t kFirstGrey = 232;
  if (index < kNamed.size()) return kNamed[index] << 8 | 0xff;
  if (index >= kFirstGrey) return (8 + 10 * (index - kFirstGrey)) * 0x01010100 | 0xff;
  const auto level = [](uint32_t step) { return step == 0 ? 0 : 55 + 40 * step; };
  const uint32_t cube = index - 16;
  return level(cube / 36) << 24 | level(cube / 6 % 6) << 16 | level(cube % 6) << 8 | 0xff;
}

void requireGridSize(uint64_t columns, uint64_t rows) {
  if (std::max(columns, rows) > kMostGridCells || columns * rows > kMostGridCells) {
    fail(ErrorCode::OverLimit, "columns: {} in each of {} rows are over the limit of {} cells", columns, rows,
         kMostGridCells);
  }
}

CellGrid::CellGrid(uint64_t columns, uint64_t rows, const Cell& fill)
    : columns_(static_cast<uint32_t>(columns)), rows_(static_cast<uint32_t>(rows)) {
  requireGridSize(columns, rows);
  if (columns * rows == 0) return;
  cells_ = Buffer<Cell>(columns * rows);
  std::ranges::fill(cells_, fill);
}

void splitWideSymbol(std::span<Cell> row, size_t x) {
  if (x > 0 && x < row.size() && row[x - 1].symbol.wide()) row[x - 1].symbol = {};
}

bool CellGrid::put(int64_t x, int64_t y, const Cell& cell) {
  if (x < 0 || y < 0 || y >= rows_ || x + cell.symbol.columns() > columns_) return false;
  const std::span<Cell> line = row(static_cast<uint32_t>(y));
  const auto column = static_cast<size_t>(x);
  splitWideSymbol(line, column);
  line[column] = cell;
  if (cell.symbol.wide()) line[column + 1] = {};
  return true;
}

void CellGrid::paste(const CellGrid& source, uint32_t x, uint32_t y) {
  if (x >= columns_ || y >= rows_ || source.columns_ == 0) return;
  for (uint32_t line = 0; line < std::min(source.rows_, rows_ - y); ++line) {
    const std::span<Cell> target = row(y + line);
    splitWideSymbol(target, x);
    std::copy_n(source.row(line).data(), std::min(source.columns_, columns_ - x), target.data() + x);
  }
}

}  // namespace karat
