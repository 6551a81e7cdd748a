// Writing text, spans and borders into a part of a grid.
#pragma once

#include "kernel/scene/cells/styles.h"

namespace karat {

struct CellRect {
  int64_t x = 0;
  int64_t y = 0;
  int64_t width = 0;
  int64_t height = 0;

  int64_t right() const { return x + width; }
  int64_t bottom() const { return y + height; }
  CellRect inset(int64_t top, int64_t byRight, int64_t byBottom, int64_t left) const {
    return {x + left, y + top, std::max<int64_t>(width - left - byRight, 0),
            std::max<int64_t>(height - top - byBottom, 0)};
  }
};

// Places count from the corner of its area, and it writes nothing outside that or the areas around it.
class CellPen {
 public:
  CellPen(CellGrid& grid, CellContext& context);

  CellPen within(const CellRect& part) const;
  // The same, but free of the areas around it: for what pops up over them.
  CellPen escapingTo(const CellRect& part) const;
  // It writes nothing.
  CellPen blinded() const;

  CellContext& context() const { return *context_; }
  CellRect all() const { return {0, 0, area_.width, area_.height}; }
  int64_t width() const { return area_.width; }
  int64_t height() const { return area_.height; }
  // How many of its first rows can show, and how many of the grid's lie above and below it.
  int64_t visibleRows() const { return clip_.width > 0 && clip_.height > 0 ? clip_.bottom() - area_.y : 0; }
  int64_t rowsAbove() const { return area_.y; }
  int64_t rowsBelow() const { return grid_->rows() - area_.bottom(); }

  void put(int64_t x, int64_t y, const Cell& cell) const;
  void fill(const CellRect& part, const Cell& cell) const;
  // Returns the column after it.
  int64_t write(int64_t x, int64_t y, std::string_view text, const Cell& style) const;
  void draw(const v1::CellSpan& span, const Cell& style) const;
  // Around its whole area.
  void draw(const v1::CellBorder& border, const Cell& style) const;

 private:
  template <typename Visit>
  void forCellsIn(const CellRect& part, Visit visit) const;

  CellGrid* grid_;
  CellContext* context_;
  CellRect area_;
  CellRect clip_;
};

// The characters of a kind of border, in the order ─│┌┐└┘├┤┬┴┼.
std::u32string_view borderCharacters(v1::CellBorder::Kind kind);

bool hasSide(const v1::CellBorder& border, v1::CellBorder::Side side);
CellRect insideBorder(const CellRect& whole, const v1::CellBorder& border);

}  // namespace karat
