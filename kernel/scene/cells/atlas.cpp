#include "kernel/scene/cells/atlas.h"

#include "kernel/asset/scene_assets.h"
#include "kernel/base/printable.h"
#include "kernel/scene/cells/styles.h"
#include "kernel/scene/cells/tile_cache.h"

namespace karat {
namespace {

constexpr uint32_t kBlockSide = 16;
constexpr int kMostSheets = 256;

std::shared_ptr<const SymbolMap> openSymbolMap(const std::string& name, SceneAssets& assets) {
  const std::string key = "symbol map " + assets.sha256("atlas.map", name);
  const auto read = [&] {
    const std::string_view bytes = assets.bytes("atlas.map", name);
    try {
      return Kept{std::make_shared<SymbolMap>(readSymbolMap(bytes)), 3 * bytes.size()};
    } catch (const Error& error) {
      throw error.within(fmt::format("atlas.map: \"{}\"", printable(name)));
    }
  };
  return assets.once(
      key, [&] { return std::static_pointer_cast<const SymbolMap>(keptOrMade(key, assets, read)); });
}

}  // namespace

CellAtlas::CellAtlas(const v1::Atlas& atlas, SceneAssets& assets) : assets_(assets), mapName_(atlas.map()) {
  if (!mapName_.empty()) map_ = openSymbolMap(mapName_, assets);
  if (atlas.sheets().size() > kMostSheets)
    fail(ErrorCode::OverLimit, "atlas.sheets: {} are over the limit of {}", atlas.sheets().size(),
         kMostSheets);
  for (int i = atlas.sheets().size() - 1; i >= 0; --i)
    sheets_.push_back(underEntry("atlas.sheets", i, [&] { return readSheet(atlas.sheets(i)); }));
}

CellAtlas::Sheet CellAtlas::readSheet(const v1::Atlas::Sheet& sheet) const {
  const ImageSize size = assets_.imageSize("asset", sheet.asset());
  if (sheet.block() > 255) fail(ErrorCode::BadInput, "block: {} is more than 255", sheet.block());
  // There may or may not be a gap after the last tile.
  const uint64_t gap = sheet.has_gap() || sheet.tile() > 0 ? sheet.gap() : (0 - size.width) % kBlockSide;
  const uint64_t pitch = sheet.tile() > 0 ? sheet.tile() + gap : (size.width + gap) / kBlockSide;
  if (pitch <= gap || size.width + gap < kBlockSide * pitch || size.height + gap < pitch) {
    fail(ErrorCode::BadInput, "tile: the {}x{} px sheet does not hold a row of 16 such tiles", size.width,
         size.height);
  }
  const auto tilesIn = [&](uint32_t length) { return static_cast<uint32_t>((length + gap) / pitch); };
  return {sheet.asset(),
          sheet.block(),
          static_cast<uint32_t>(pitch - gap),
          static_cast<uint32_t>(pitch),
          tilesIn(size.width),
          tilesIn(size.height)};
}

std::optional<AtlasEntry> CellAtlas::find(Symbol symbol, const std::string& text, double unit) const {
  const uint32_t block = symbol.spriteNumber() / kSpritesPerBlock;
  const uint32_t index = symbol.spriteNumber() % kSpritesPerBlock;
  for (const Sheet& sheet : sheets_) {
    if (!symbol.isSprite() || block < sheet.firstBlock) continue;
    const uint32_t blocksAcross = sheet.tilesAcross / kBlockSide;
    const uint32_t column = (block - sheet.firstBlock) % blocksAcross * kBlockSide + index % kBlockSide;
    const uint32_t row = (block - sheet.firstBlock) / blocksAcross * kBlockSide + index / kBlockSide;
    if (row >= sheet.tilesDown) continue;
    const auto left = static_cast<int32_t>(column * sheet.pitch);
    const auto top = static_cast<int32_t>(row * sheet.pitch);
    const auto side = static_cast<int32_t>(sheet.tile);
    return AtlasEntry{sheet.asset, {left, top, left + side, top + side}, true};
  }
  return map_ ? findInMap(text, unit) : std::nullopt;
}

std::optional<AtlasEntry> CellAtlas::findInMap(const std::string& text, double unit) const {
  const auto known = map_->symbols.find(text);
  if (known == map_->symbols.end()) return std::nullopt;
  const std::array<SymbolMap::Mip, 3>& mips = known->second;
  // The wanted one first, and of two as near the sharper.
  using Order = std::array<size_t, 3>;
  const Order order = unit >= 48 ? Order{0, 1, 2} : unit >= 24 ? Order{1, 0, 2} : Order{2, 1, 0};
  const auto warn = [&](std::string_view standIn) {
    assets_.recordWarning(fmt::format("{}: {} is absent, so {} for mip {}", assetPath(mapName_),
                                      printable(map_->layerFiles[mips[order[0]].layer]), standIn, order[0]));
  };
  for (const size_t level : order) {
    std::string asset = fmt::format("{}/{}", mapName_, map_->layerFiles[mips[level].layer]);
    if (!assets_.contains(asset)) continue;
    if (assets_.imageSize("atlas.map", asset) != ImageSize{map_->layerSize, map_->layerSize}) {
      fail(ErrorCode::BadInput, "atlas.map: \"{}\" is not {} px square, as layer_size says", printable(asset),
           map_->layerSize);
    }
    if (level != order[0]) warn(fmt::format("mip {} stands in", level));
    return AtlasEntry{std::move(asset), mips[level].part, false};
  }
  warn("default tiles stand in");
  return std::nullopt;
}

}  // namespace karat
