// A grapheme from the fonts, fitted into its cell.
#pragma once

#include "kernel/scene/cells/tile.h"
#include "kernel/scene/text/scene_fonts.h"

namespace karat {

// Fonts are opened only once a symbol needs them. Errors start with "fonts".
class FontTiles {
 public:
  FontTiles(const v1::Cells& cells, SceneAssets& assets);

  // Differs whenever the fonts do.
  const std::string& identity() const { return identity_; }

  // `squat` stretches bold letters over a square cell, as on a home computer. What is returned has no texels
  // yet.
  Tile paint(const std::string& grapheme, const TileRequest& request, bool squat, TilePainter& painter);
  // Puts what a tile was made from in the scene's provenance, whether it is new or not.
  void record(const Tile& tile);

 private:
  std::vector<ListedFont*>& list(bool bold);

  SceneAssets& assets_;
  v1::Text names_;
  std::string identity_;
  std::array<std::vector<ListedFont*>, 2> lists_;  // regular and bold
};

}  // namespace karat
