#include "kernel/scene/cells/tile_source.h"

#include "kernel/cells/c64.h"
#include "kernel/cells/symbol_shapes.h"
#include "kernel/scene/cells/tile_cache.h"

namespace karat {
namespace {

// It is block 0 on opaque black.
constexpr uint32_t kBlackedBlock = 3;

ShapeCell shapeCellOf(const TileRequest& request) {
  const double narrower = std::min(request.cell.x, request.cell.y);
  const auto line = static_cast<int>(std::lround(narrower / (request.tui ? 8 : 4)));
  return {request.width, request.height, std::max(line, 1), !request.tui};
}

// These are RustPixel's ranges.
bool isEmojiTile(std::string_view text) {
  const char32_t first = takeCharacter(text).value_or(0);
  const auto within = [&](char32_t low, char32_t high) { return first >= low && first <= high; };
  return within(0x1f000, 0x1faff) || within(0x2300, 0x23ff) || within(0x2600, 0x27bf) ||
         within(0x2b00, 0x2bff);
}

}  // namespace

TileSource::TileSource(const v1::Cells& cells, SceneAssets& assets, const Graphemes& graphemes)
    : assets_(assets), graphemes_(graphemes), atlas_(cells.atlas(), assets), fonts_(cells, assets) {}

std::shared_ptr<const Tile> TileSource::tile(const TileRequest& request) {
  if (knownBytes_ > kMostKeptTileBytes) {
    known_.clear();
    knownBytes_ = 0;
  }
  std::shared_ptr<const Tile>& known =
      known_[{request.symbol.code(), request.modifiers, request.tui, request.width, request.height,
              request.overhang, request.cell.x, request.cell.y}];
  if (!known) {
    known = resolve(request);
    knownBytes_ += sizeof(Tile) + sizeof(uint32_t) * known->texels.size();
  }
  return known;
}

std::shared_ptr<const Tile> TileSource::resolve(TileRequest request) {
  if (request.tui && request.symbol.isSprite())
    request.symbol = Symbol::of(request.symbol.spriteNumber() % kSpritesPerBlock);
  if (const std::optional<Symbol> sprite =
          request.tui ? std::nullopt : spriteOfCharacter(request.symbol.code())) {
    TileRequest asSprite = request;
    asSprite.symbol = *sprite;
    if (std::shared_ptr<const Tile> found = fromAtlas(asSprite)) return found;
    // A few stand for sprites whose default shapes are something else.
    if (c64ShapeOf(*sprite).value_or(C64Shape{}).character == request.symbol.code())
      return byDefault(asSprite);
  }
  SymbolShape unused;
  const bool joins = !atlas_.empty() && shapeOfSymbol(request.symbol.code(), shapeCellOf(request), unused);
  const std::shared_ptr<const Tile> found = joins ? nullptr : fromAtlas(request);
  return found ? found : byDefault(request);
}

std::shared_ptr<const Tile> TileSource::fromAtlas(const TileRequest& request) {
  if (atlas_.empty() || request.symbol == Symbol()) return nullptr;
  const std::string text = graphemes_.text(request.symbol);
  const std::optional<AtlasEntry> entry =
      atlas_.find(request.symbol, text, request.cell.y / (request.tui ? 2 : 1));
  if (!entry) return nullptr;
  // A sheet may be a JPEG, whose decoder belongs in the provenance even when all its tiles are known.
  if (entry->inSheet) assets_.image("atlas", entry->asset);
  const PixelRect& part = entry->part;
  const std::string origin = fmt::format("{} {} {} {} {} {} {}", assets_.sha256("atlas", entry->asset),
                                         part.left, part.top, part.right, part.bottom, entry->inSheet, text);
  return kept(origin, request, [&] {
    painter_.draw({assets_.image("atlas", entry->asset)->view(), part, entry->inSheet},
                  {{}, {1.0 * request.width, 1.0 * request.height}}, (request.modifiers & kBold) != 0);
    return Tile{.emoji = request.symbol.wide() && isEmojiTile(text)};
  });
}

std::shared_ptr<const Tile> TileSource::byDefault(const TileRequest& request) {
  Symbol symbol = request.symbol;
  const uint32_t block = symbol.spriteNumber() / kSpritesPerBlock;
  const bool blacked = symbol.isSprite() && block == kBlackedBlock;
  const std::optional<C64Shape> c64 =
      c64ShapeOf(blacked ? Symbol::sprite(symbol.spriteNumber() % kSpritesPerBlock) : symbol);
  if (symbol.isSprite() && !c64) {
    assets_.recordWarning(fmt::format(
        "sprites of block {} need an atlas that has them, so only their backgrounds show", block));
  }
  if (symbol.isSprite()) symbol = c64 ? Symbol::narrow(c64->character) : Symbol();

  const std::string origin = fmt::format("{} {}", fonts_.identity(), graphemes_.text(request.symbol));
  std::shared_ptr<const Tile> tile = kept(origin, request, [&] {
    Tile facts;
    if (SymbolShape shape; shapeOfSymbol(symbol.code(), shapeCellOf(request), shape)) {
      painter_.fill(shape.outline, {}, 0xffffff00 | static_cast<uint32_t>(std::lround(255 * shape.opacity)));
    } else if (symbol != Symbol()) {
      facts = fonts_.paint(graphemes_.text(symbol), request, c64.has_value(), painter_);
    }
    if (c64 && c64->inverted) painter_.invert();
    if (blacked) painter_.backWithBlack();
    return facts;
  });
  fonts_.record(*tile);
  return tile;
}

std::shared_ptr<const Tile> TileSource::kept(std::string_view origin, const TileRequest& request,
                                             const std::function<Tile()>& paint) {
  const std::array<double, 7> sizes{1.0 * request.modifiers, request.tui ? 1.0 : 0.0, 1.0 * request.width,
                                    1.0 * request.height,    1.0 * request.overhang,  request.cell.x,
                                    request.cell.y};
  const std::string key =
      std::string(reinterpret_cast<const char*>(sizes.data()), sizeof sizes).append(origin);
  return std::static_pointer_cast<const Tile>(keptOrMade(key, assets_, [&] {
    painter_.start(request);
    const auto tile = std::make_shared<Tile>(paint());
    painter_.finish(*tile);
    return Kept{tile, sizeof(uint32_t) * tile->texels.capacity()};
  }));
}

}  // namespace karat
