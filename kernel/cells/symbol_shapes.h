// Symbols that are drawn from geometry, because they must meet their neighbours without a gap: box drawing,
// blocks, braille, Powerline and the mosaics of old home computers. Straight edges lie on whole pixels.
#pragma once

#include "kernel/outline/outline.h"

namespace karat {

// In pixels, from the cell's top left corner.
struct ShapeCell {
  int width;
  int height;
  int line;     // a light line's thickness, which is the same in all of a buffer's cells
  bool chunky;  // for sprites: bars as thick as lines, and shades as chequers
};

struct SymbolShape {
  Outline outline;  // by the non-zero rule; it may reach beyond the cell
  double opacity = 1;

  void addRect(int left, int top, int right, int bottom);
  // In either direction.
  void addPolygon(std::initializer_list<Point> corners);
  // With square ends, half the thickness beyond its points.
  void addLine(Point from, Point to, double thickness);
};

// False if the character is not one of these.
bool shapeOfSymbol(char32_t character, const ShapeCell& cell, SymbolShape& shape);

// For U+2500 to U+257F.
void addBoxDrawing(char32_t character, const ShapeCell& cell, SymbolShape& shape);

}  // namespace karat
