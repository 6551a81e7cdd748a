// Cells, and a rectangle of them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "kernel/base/buffer.h"
#include "kernel/cells/symbols.h"

namespace karat {

// Reset, a palette index or RGBA, in one word. Colours without alpha all look alike, which leaves room.
class CellColour {
 public:
  constexpr CellColour() = default;
  static constexpr CellColour indexed(uint32_t index) { return CellColour((index + 1) << 8); }
  // 0xRRGGBBAA
  static constexpr CellColour exact(uint32_t rgba) { return CellColour(rgba & 0xff ? rgba : 0xffffff00); }

  constexpr bool isReset() const { return bits_ == 0; }
  constexpr bool isExact() const { return (bits_ & 0xff) != 0 || bits_ == 0xffffff00; }
  constexpr uint32_t index() const { return (bits_ >> 8) - 1; }
  constexpr uint32_t rgba() const { return bits_; }

  constexpr bool operator==(const CellColour&) const = default;

 private:
  explicit constexpr CellColour(uint32_t bits) : bits_(bits) {}

  uint32_t bits_ = 0;
};

// 0xRRGGBBAA of an index from 0 to 255.
uint32_t colourOfIndex(uint32_t index);

inline constexpr uint32_t kBold = 0x001;
inline constexpr uint32_t kDim = 0x002;
inline constexpr uint32_t kItalic = 0x004;
inline constexpr uint32_t kUnderlined = 0x008;
inline constexpr uint32_t kSlowBlink = 0x010;
inline constexpr uint32_t kRapidBlink = 0x020;
inline constexpr uint32_t kReversed = 0x040;
inline constexpr uint32_t kHidden = 0x080;
inline constexpr uint32_t kCrossedOut = 0x100;
inline constexpr uint32_t kFixedSlot = 0x200;
inline constexpr uint32_t kGlowing = 0x400;
inline constexpr uint32_t kAllModifiers = 0x7ff;

struct Cell {
  Symbol symbol;
  CellColour fg;
  CellColour bg;
  uint32_t modifiers = 0;
  float scaleX = 1;
  float scaleY = 1;

  bool blank() const { return bg.isReset() && symbol.isSpace(); }
  Cell showing(Symbol other) const { return {other, fg, bg, modifiers, scaleX, scaleY}; }
  bool operator==(const Cell&) const = default;
};

inline constexpr uint64_t kMostGridCells = uint64_t{1} << 22;

// A wide symbol hides whatever the cell after it holds.
class CellGrid {
 public:
  CellGrid() = default;
  // Refuses more than kMostGridCells.
  CellGrid(uint64_t columns, uint64_t rows, const Cell& fill = {});

  uint32_t columns() const { return columns_; }
  uint32_t rows() const { return rows_; }
  std::span<Cell> cells() { return {cells_.data(), cells_.size()}; }
  std::span<const Cell> cells() const { return {cells_.data(), cells_.size()}; }
  std::span<Cell> row(uint32_t y) { return cells().subspan(size_t{y} * columns_, columns_); }
  std::span<const Cell> row(uint32_t y) const { return cells().subspan(size_t{y} * columns_, columns_); }

  // Writes one symbol. A wide one also takes the next cell, and one that is written over loses its first
  // half too. False, with nothing written, if it does not fit.
  bool put(int64_t x, int64_t y, const Cell& cell);

  // Overwrites cells with all of another grid's that land on this one.
  void paste(const CellGrid& source, uint32_t x, uint32_t y);

 private:
  uint32_t columns_ = 0;
  uint32_t rows_ = 0;
  Buffer<Cell> cells_;
};

void requireGridSize(uint64_t columns, uint64_t rows);

// For a cell that is about to be overwritten: blanks a wide symbol that covers it from the left.
void splitWideSymbol(std::span<Cell> row, size_t x);

}  // namespace karat
