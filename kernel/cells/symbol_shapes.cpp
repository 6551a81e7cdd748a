#include "kernel/cells/symbol_shapes.h"

#include <array>

namespace karat {
namespace {

class Mosaic {
 public:
  Mosaic(const ShapeCell& cell, SymbolShape& shape)
      : cell_(cell), shape_(shape), size_{1.0 * cell.width, 1.0 * cell.height} {}

  // U+2580 to U+259F.
  void addBlock(char32_t character) {
    // Bits for the upper left, upper right, lower left and lower right, from U+2596.
    constexpr std::array<uint32_t, 10> kQuadrants{4, 8, 1, 13, 9, 7, 11, 2, 6, 14};
    if (character == U'▀') return addEighths(0, 0, 8, 4);
    if (character <= U'█') return addEighths(0, static_cast<int>(U'█' - character), 8, 8);
    if (character <= U'▏') return addEighths(0, 0, static_cast<int>(U'▐' - character), 8);
    if (character == U'▐') return addEighths(4, 0, 8, 8);
    if (character <= U'▓') return addShade(0, 0, 8, 8, static_cast<int>(character - U'▐'));
    if (character == U'▔') return addEighths(0, 0, 8, 1);
    if (character == U'▕') return addEighths(7, 0, 8, 8);
    addPanes(kQuadrants[character - U'▖'], 2);
  }

  void addBraille(uint32_t dots) {
    // The bit of each dot, row by row.
    constexpr std::array kBits{0, 3, 1, 4, 2, 5, 6, 7};
    const int side = std::max(std::min(cell_.width * 5 / 16, cell_.height * 5 / 32), 1);
    const double rounding = side > 2 ? 0.5 * side : 0;
    for (int dot = 0; dot < 8; ++dot) {
      if ((dots >> kBits[static_cast<size_t>(dot)] & 1) == 0) continue;
      const int left = ((2 * (dot % 2) + 1) * cell_.width - 2 * side + 2) / 4;
      const int top = ((2 * (dot / 2) + 1) * cell_.height - 4 * side + 4) / 8;
      shape_.outline.addRoundedRect({1.0 * left, 1.0 * top}, {1.0 * side, 1.0 * side},
                                    {rounding, rounding, rounding, rounding});
    }
  }

  // U+E0B0 to U+E0BF: arrows, half discs and slants. Each solid one is followed by its edge alone.
  void addPowerline(uint32_t index) {
    const bool solid = index % 2 == 0;
    const double base = (index & 2) == 0 ? 0 : size_.x;
    const Point tip{size_.x - base, size_.y / 2};
    if (index < 4 && solid) return shape_.addPolygon({{base, 0}, tip, {base, size_.y}});
    if (index < 4) {
      shape_.addLine({base, 0}, tip, cell_.line);
      return shape_.addLine({base, size_.y}, tip, cell_.line);
    }
    if (index < 8) return addHalfDisc(base, solid);
    const bool lower = index < 12;
    if (solid) return addCornerTriangle(base > 0, lower);
    const double start = lower ? base : size_.x - base;
    shape_.addLine({start, 0}, {size_.x - start, size_.y}, cell_.line);
  }

  void addCornerTriangle(bool right, bool lower) {
    const Point corner{right ? size_.x : 0, lower ? size_.y : 0};
    shape_.addPolygon({corner, {size_.x - corner.x, corner.y}, {corner.x, size_.y - corner.y}});
  }

  // From U+1FB00, Symbols for Legacy Computing. False for those that are left to the fonts.
  bool addLegacy(int index) {
    // Sextants count up in binary, but for the two that are half blocks already.
    if (index < 0x3c) {
      addPanes(static_cast<uint32_t>(index + 1 + index / 20), 3);
    } else if (index >= 0x70 && index <= 0x7f) {
      addThinBars(index - 0x70);
    } else if (index >= 0x82 && index <= 0x8b) {
      const int eighths = std::array{2, 3, 5, 6, 7}[static_cast<size_t>(index - 0x82) % 5];
      index < 0x87 ? addEighths(0, 0, 8, eighths) : addEighths(8 - eighths, 0, 8, 8);
    } else if (index >= 0x8c && index <= 0x8f) {
      addShade(index == 0x8d ? 4 : 0, index == 0x8f ? 4 : 0, index == 0x8c ? 4 : 8, index == 0x8e ? 4 : 8, 2);
    } else if (index == 0x95 || index == 0x96) {
      addChequers(0, 0, 8, 8, index - 0x95);
    } else if (index == 0x98 || index == 0x99) {
      addHatching(index == 0x98);
    } else {
      return false;
    }
    return true;
  }

  // Fonts draw these too small for a square cell.
  void addDisc(bool hollow) {
    const Point radii = size_ * 0.375;
    shape_.outline.addEllipse(size_ * 0.5, radii);
    if (hollow) addEllipseHole(size_ * 0.5, radii * 0.45);
  }

 private:
  // Any eighth is at least a pixel, and complementary blocks share their edge.
  static int eighth(int length, int count) {
    return count % 8 == 0 ? length * count / 8 : std::max(std::min((length * count + 4) / 8, length - 1), 1);
  }

  void addEighths(int left, int top, int right, int bottom) {
    shape_.addRect(eighth(cell_.width, left), eighth(cell_.height, top), eighth(cell_.width, right),
                   eighth(cell_.height, bottom));
  }

  void addShade(int left, int top, int right, int bottom, int quarters) {
    if (cell_.chunky && quarters == 2) return addChequers(left, top, right, bottom, 0);
    addEighths(left, top, right, bottom);
    shape_.opacity = quarters / 4.0;
  }

  void addChequers(int left, int top, int right, int bottom, int parity) {
    for (int y = top; y < bottom; y += 2) {
      for (int x = left; x < right; x += 2) {
        if ((x + y) / 2 % 2 == parity) addEighths(x, y, x + 2, y + 2);
      }
    }
  }

  // Two panes a row, with a bit for each.
  void addPanes(uint32_t bits, int rows) {
    const auto edge = [&](int row) { return (cell_.height * row + rows / 2) / rows; };
    for (int pane = 0; pane < 2 * rows; ++pane) {
      if ((bits >> pane & 1) == 0) continue;
      shape_.addRect(eighth(cell_.width, pane % 2 * 4), edge(pane / 2), eighth(cell_.width, pane % 2 * 4 + 4),
                     edge(pane / 2 + 1));
    }
  }

  // Six upright bars, six level ones, and then four corners.
  void addThinBars(int index) {
    const int thickness = cell_.chunky ? 2 : 1;
    // A thick bar grows toward the middle.
    const auto start = [&](int place) { return place < 4 ? place : place + 1 - thickness; };
    const auto upright = [&](int place) { addEighths(start(place), 0, start(place) + thickness, 8); };
    const auto level = [&](int place) { addEighths(0, start(place), 8, start(place) + thickness); };
    if (index < 6) return upright(index + 1);
    if (index < 12) return level(index - 5);
    upright(index < 14 ? 0 : 7);
    level(index == 13 || index == 14 ? 0 : 7);
  }

  void addHatching(bool falling) {
    const auto at = [&](double x, double y) { return Point{(falling ? x : 1 - x) * size_.x, y * size_.y}; };
    for (int stripe = -2; stripe < 2; ++stripe) {
      const double x = 0.5 * stripe;
      shape_.addPolygon({at(x, 0), at(x + 0.25, 0), at(x + 1.25, 1), at(x + 1, 1)});
    }
  }

  void addHalfDisc(double base, bool solid) {
    const Point centre{base, size_.y / 2};
    const Point radii{size_.x, size_.y / 2};
    shape_.outline.addEllipse(centre, radii);
    if (!solid) addEllipseHole(centre, radii - Point{1.0 * cell_.line, 1.0 * cell_.line});
  }

  void addEllipseHole(Point centre, Point radii) {
    if (std::min(radii.x, radii.y) <= 0) return;
    shape_.outline.moveTo(centre + Point{radii.x, 0});
    shape_.outline.arcTo(radii, 0, false, false, centre - Point{radii.x, 0});
    shape_.outline.arcTo(radii, 0, false, false, centre + Point{radii.x, 0});
    shape_.outline.close();
  }

  const ShapeCell& cell_;
  SymbolShape& shape_;
  Point size_;
};

}  // namespace

void SymbolShape::addRect(int left, int top, int right, int bottom) {
  if (left < right && top < bottom)
    outline.addRoundedRect({1.0 * left, 1.0 * top}, {1.0 * (right - left), 1.0 * (bottom - top)});
}

void SymbolShape::addPolygon(std::initializer_list<Point> corners) {
  const Point* const points = corners.begin();
  const bool clockwise = cross(points[1] - points[0], points[2] - points[1]) > 0;
  outline.moveTo(points[0]);
  for (size_t i = 1; i < corners.size(); ++i) outline.lineTo(points[clockwise ? i : corners.size() - i]);
  outline.close();
}

void SymbolShape::addLine(Point from, Point to, double thickness) {
  const Point along = (to - from) * (0.5 * thickness / lengthOf(to - from));
  const Point across{-along.y, along.x};
  addPolygon({from - along - across, to + along - across, to + along + across, from - along + across});
}

bool shapeOfSymbol(char32_t character, const ShapeCell& cell, SymbolShape& shape) {
  const auto within = [&](char32_t first, char32_t last) { return character >= first && character <= last; };
  Mosaic mosaic(cell, shape);
  if (within(0x2500, 0x257f)) {
    addBoxDrawing(character, cell, shape);
  } else if (within(0x2580, 0x259f)) {
    mosaic.addBlock(character);
  } else if (within(U'◢', U'◥')) {
    mosaic.addCornerTriangle(character == U'◢' || character == U'◥', character <= U'◣');
  } else if (within(0x2800, 0x28ff)) {
    mosaic.addBraille(character - 0x2800);
  } else if (within(0xe0b0, 0xe0bf)) {
    mosaic.addPowerline(character - 0xe0b0);
  } else if (cell.chunky && (character == U'●' || character == U'○')) {
    mosaic.addDisc(character == U'○');
  } else {
    return within(0x1fb00, 0x1fbff) && mosaic.addLegacy(static_cast<int>(character - 0x1fb00));
  }
  return true;
}

}  // namespace karat
