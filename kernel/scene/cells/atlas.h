// Where a user's atlas has a symbol's picture: in a sprite sheet, or in a layer of a symbol map.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernel/cells/symbol_map.h"
#include "kernel/cells/symbols.h"
#include "kernel/scene/fields.h"

namespace karat {

class SceneAssets;

struct AtlasEntry {
  std::string asset;
  PixelRect part;
  bool inSheet;
};

// Errors start with "atlas". Nothing is decoded here.
class CellAtlas {
 public:
  CellAtlas(const v1::Atlas& atlas, SceneAssets& assets);

  // In pixels.
  double ownUnit() const { return map_ ? map_->unit : SymbolMap::kDefaultUnit; }
  bool empty() const { return !map_ && sheets_.empty(); }

  // `unit` is how many pixels high a unit is drawn, which chooses the mip. Where that one's layer is absent,
  // it takes the nearest, and records a warning.
  std::optional<AtlasEntry> find(Symbol symbol, const std::string& text, double unit) const;

 private:
  struct Sheet {
    std::string asset;
    uint32_t firstBlock;
    uint32_t tile;
    uint32_t pitch;
    uint32_t tilesAcross;
    uint32_t tilesDown;
  };

  Sheet readSheet(const v1::Atlas::Sheet& sheet) const;
  std::optional<AtlasEntry> findInMap(const std::string& text, double unit) const;

  SceneAssets& assets_;
  std::string mapName_;
  std::shared_ptr<const SymbolMap> map_;
  std::vector<Sheet> sheets_;  // the last given first
};

}  // namespace karat
