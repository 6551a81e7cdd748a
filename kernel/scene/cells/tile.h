// A symbol's picture at exactly the size at which it is drawn, so that a lane only has to tint it.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "kernel/cells/grid.h"
#include "kernel/text/tracing.h"

namespace karat {

// How far an italic cell's top moves right, as a share of its height.
inline constexpr double kItalicLean = 0.21;
// The modifiers that change a tile.
inline constexpr uint32_t kTileModifiers = kBold | kItalic | kUnderlined | kCrossedOut;

struct TileRequest {
  Symbol symbol;
  uint32_t modifiers;
  bool tui;
  // In pixels. Rounding makes neighbours differ, but they share the exact size of a single cell.
  int width;
  int height;
  int overhang;  // more columns on the right, for italics
  Point cell;

  double lean() const { return modifiers & kItalic ? kItalicLean : 0; }
};

struct Tile {
  std::vector<uint32_t> texels;  // straight RGBA8, in rows of width plus overhang; none if it is blank
  bool coloured = false;         // otherwise it is white, with coverage in alpha
  bool emoji = false;            // in TUI mode it keeps its own colours
  std::vector<size_t> fonts;     // those that it depends on, as FontTiles numbers them
  std::vector<char32_t> missing;
};

// A rectangle of an image.
struct TilePicture {
  FrameView image;
  PixelRect part;
  bool crisp = false;  // pixel art, whose pixels stay squares
};

class TilePainter {
 public:
  void start(const TileRequest& request);

  void fill(const Outline& outline, const Affine& tileFromOutline, uint32_t rgba = 0xffffffff);
  // Over the box, leaning with italics. Bold thickens it by taking the most of three samples.
  void draw(const TilePicture& picture, const Box& box, bool bold);
  // Swaps ink and ground within the cell.
  void invert();
  // Puts opaque black under the cell.
  void backWithBlack();

  // Adds the underline and the strike, and gives the tile its texels.
  void finish(Tile& tile);

 private:
  using Texel = std::array<float, 4>;  // premultiplied, from 0 to 1

  static Texel sample(const TilePicture& picture, Point at);
  void blend(int x, int y, const Texel& source);
  void addLine(double bottom);
  template <typename Visit>
  void forCell(Visit visit);

  TileRequest request_{};
  int stride_ = 0;
  std::vector<Texel> texels_;
  std::vector<uint8_t> coverage_;
  std::optional<Tracing> tracing_;
};

}  // namespace karat
