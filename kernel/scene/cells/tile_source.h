// Symbols -> tiles, for one Cells item. Symbols that must join come from geometry; all others from the user's
// atlas if it has them, and else from the C64's shapes or the fonts.
#pragma once

#include <map>
#include <tuple>

#include "kernel/scene/cells/atlas.h"
#include "kernel/scene/cells/font_tiles.h"

namespace karat {

class TileSource {
 public:
  TileSource(const v1::Cells& cells, SceneAssets& assets, const Graphemes& graphemes);

  const CellAtlas& atlas() const { return atlas_; }
  std::shared_ptr<const Tile> tile(const TileRequest& request);

 private:
  using Key = std::tuple<uint32_t, uint32_t, bool, int, int, int, double, double>;

  std::shared_ptr<const Tile> resolve(TileRequest request);
  std::shared_ptr<const Tile> fromAtlas(const TileRequest& request);
  std::shared_ptr<const Tile> byDefault(const TileRequest& request);
  // `origin` names what is painted.
  std::shared_ptr<const Tile> kept(std::string_view origin, const TileRequest& request,
                                   const std::function<Tile()>& paint);

  SceneAssets& assets_;
  const Graphemes& graphemes_;
  CellAtlas atlas_;
  FontTiles fonts_;
  TilePainter painter_;
  std::map<Key, std::shared_ptr<const Tile>> known_;
  size_t knownBytes_ = 0;
};

}  // namespace karat
