#include "kernel/scene/cells/cells_item.h"

#include "kernel/base/portable_math.h"
#include "kernel/scene/cells/batch.h"
#include "kernel/scene/cells/buffers.h"
#include "kernel/scene/item_writing.h"
#include "kernel/scene/vector/paint_records.h"
#include "kernel/scene/vector/regions.h"

namespace karat {
namespace {

// For a unit in pixels, and for a sprite's scale.
constexpr double kLargestUnit = 1e6;
constexpr double kGlowSize = 2.5;

bool isScaled(const Cell& cell) { return cell.scaleX != 1 || cell.scaleY != 1; }

// White, with exp(-3 d^2) in alpha, where d is 1 at the middle of an edge.
const std::shared_ptr<const Frame>& glowTexture() {
  constexpr uint32_t kSide = 64;
  static const std::shared_ptr<const Frame> texture = [] {
    const auto pixels = std::make_shared<std::array<uint8_t, size_t{4} * kSide * kSide>>();
    pixels->fill(0xff);
    for (size_t y = 0; y < kSide; ++y) {
      for (size_t x = 0; x < kSide; ++x) {
        const Point at =
            Point{static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5} * (2.0 / kSide) - Point{1, 1};
        (*pixels)[4 * (y * kSide + x) + 3] =
            static_cast<uint8_t>(std::lround(255 * portable::exp(-3 * dot(at, at))));
      }
    }
    return std::make_shared<const Frame>(Frame{
        kSide, kSide, PixelFormat::Rgba8, {std::shared_ptr<void>(pixels, pixels->data()), pixels->size()}});
  }();
  return texture;
}

class BufferDrawing {
 public:
  BufferDrawing(const CellGrid& grid, const Affine& canvasFromCells, const CellShading& shading,
                CellBatcher& batcher, const VectorJob& job)
      : grid_(grid), canvasFromCells_(canvasFromCells), shading_(shading), batcher_(batcher), job_(job) {}

  void draw() {
    const auto special = [](const Cell& cell) { return isScaled(cell) || (cell.modifiers & kGlowing) != 0; };
    if (std::ranges::none_of(grid_.cells(), special))
      return batcher_.draw(rowsFrom(0, grid_.rows()), shading_, CellParts::All);

    // No background may hide a neighbour's glow, or a symbol that has outgrown its cell.
    forEachPatch(true,
                 [&](const CellPatch& patch) { batcher_.draw(patch, shading_, CellParts::Backgrounds); });
    // Picking looks through light.
    if (!job_.instanceEnds) forEachPatch(false, [&](const CellPatch& patch) { addGlows(patch); });
    forEachPatch(false, [&](const CellPatch& patch) { batcher_.draw(patch, shading_, CellParts::Symbols); });
  }

 private:
  CellPatch rowsFrom(uint32_t first, uint32_t end) const {
    return {grid_.cells().data() + size_t{first} * grid_.columns(), grid_.columns(), grid_.columns(),
            end - first, canvasFromCells_ * Affine::translation({0, 1.0 * first})};
  }

  // A background fills its slot even where the symbol is smaller.
  template <typename Visit>
  void forEachPatch(bool fillSlots, Visit visit) const {
    uint32_t firstPlain = 0;
    for (uint32_t y = 0; y < grid_.rows(); ++y) {
      if (std::ranges::none_of(grid_.row(y), isScaled)) continue;
      if (firstPlain < y) visit(rowsFrom(firstPlain, y));
      firstPlain = y + 1;
      forEachPatchOfRow(y, fillSlots, visit);
    }
    if (firstPlain < grid_.rows()) visit(rowsFrom(firstPlain, grid_.rows()));
  }

  template <typename Visit>
  void forEachPatchOfRow(uint32_t y, bool fillSlots, Visit visit) const {
    const std::span<const Cell> row = grid_.row(y);
    job_.cancellation.throwIfFired();
    double left = 0;
    for (uint32_t first = 0, end = 0; first < row.size(); first = end) {
      const Cell& cell = row[first];
      end = first + cell.symbol.columns();
      while (!isScaled(cell) && end < row.size() && !isScaled(row[end])) end += row[end].symbol.columns();
      const uint32_t columns = std::min(end, grid_.columns()) - first;
      const double slot = cell.scaleX > 1 && (cell.modifiers & kFixedSlot) == 0 ? cell.scaleX : 1;
      const double least = fillSlots ? 1 : 0;
      const Point size{std::max<double>(cell.scaleX, least), std::max<double>(cell.scaleY, least)};
      const Point corner{left + columns * (slot - size.x) / 2, y + (1 - size.y) / 2};
      visit(CellPatch{&cell, 0, columns, 1, canvasFromCells_ * Affine{{size.x, 0}, {0, size.y}, corner}});
      left += columns * slot;
    }
  }

  void addGlows(const CellPatch& patch) const {
    for (uint32_t y = 0; y < patch.rows; ++y) {
      const Cell* const row = patch.cells + y * patch.stride;
      for (uint32_t x = 0; x < patch.columns; x += row[x].symbol.columns()) {
        if (row[x].modifiers & kGlowing)
          addGlow(row[x], patch.canvasFromCells * Affine::translation({1.0 * x, 1.0 * y}));
      }
    }
  }

  void addGlow(const Cell& cell, const Affine& canvasFromCell) const {
    const std::shared_ptr<const Frame>& texture = glowTexture();
    const double side = texture->width;
    const Point size{kGlowSize * cell.symbol.columns(), kGlowSize};
    const double lean = cell.modifiers & kItalic ? kItalicLean * (shading_.tui ? 2 : 1) : 0;
    const Affine canvasFromTexture =
        canvasFromCell * Affine{{1, 0}, {-lean, 1}, {lean, 0}} *
        Affine{{size.x / side, 0}, {0, size.y / side}, (Point{1.0 * cell.symbol.columns(), 1} - size) * 0.5};
    const PixelRect reach =
        pixelsTouching(transformedBox(canvasFromTexture, {{0, 0}, {side, side}}), job_.sink.clip());
    const std::optional<Affine> textureFromCanvas = canvasFromTexture.inverse();
    if (reach.empty() || !textureFromCanvas) return;

    PaintRecord paint =
        textureRecord(kImage, kClear | kBilinear | kAlphaOnly, texture->width, texture->height);
    paint.data = job_.sink.side().store().addImage(texture);
    job_.sink.addSolid(
        paintedBrush(paint, *textureFromCanvas, colourBrush(shading_.of(cell).fg, 0.4), job_.sink.side()),
        reach);
  }

  const CellGrid& grid_;
  Affine canvasFromCells_;
  const CellShading& shading_;
  CellBatcher& batcher_;
  const VectorJob& job_;
};

// From its cells, of which it has `size`, to the item's pixels.
Affine placeSprite(const v1::Sprite& sprite, Point size, Point unit) {
  const Point cell = cellSizeOf(unit, sprite.tui());
  const Point scale = readPair("scale", sprite.scale(), {1, 1}, kLargestUnit);
  const Affine upright = Affine::scaling(cell.x * scale.x, cell.y * scale.y);
  const Point corner = cornerOfSprite(sprite, cell);
  if (std::fmod(sprite.angle(), 360) == 0) return Affine::translation(corner) * upright;
  const Point middle = upright(size * 0.5);
  return Affine::translation(corner + middle) * turningBy(checkedCoordinate("angle", sprite.angle())) *
         Affine::translation(middle * -1) * upright;
}

}  // namespace

Point unitOf(const v1::Cells& cells, double fallback) {
  return readPair("unit", cells.unit(), {fallback, fallback}, kLargestUnit);
}

Box boundsOfCells(const v1::Cells& cells, const v1::Scene& scene) {
  SceneAssets none(v1::Scene::default_instance());
  const Palette palette(scene);
  const Cancellation never;
  Graphemes graphemes;
  CellContext context(cells, {scene, palette, none, never, 0}, graphemes);
  const Point unit = unitOf(cells, SymbolMap::kDefaultUnit);
  Box bounds;
  const auto include = [&](const v1::Sprite& sprite, const v1::CellBuffer& buffer) {
    const Point size = sizeWithoutPictures(buffer, context);
    const Box box = transformedBox(
        Affine::translation({cells.x(), cells.y()}) * placeSprite(sprite, size, unit), {{}, size});
    bounds.include(box.low);
    bounds.include(box.high);
  };
  for (const v1::Cells::Layer& layer : cells.layers()) {
    for (const v1::Sprite& sprite : layer.sprites()) {
      if (!layer.hidden() && sprite.weight() >= 0) include(sprite, sprite.buffer());
    }
  }
  v1::Sprite screen;
  screen.set_tui(true);
  if (cells.has_screen()) include(screen, cells.screen());
  return bounds;
}

void lowerItem(const v1::Cells& cells, const v1::Scene& scene, double time, const VectorJob& job) {
  Graphemes graphemes;
  CellContext context(cells, {scene, job.palette, job.assets, job.cancellation, time}, graphemes);
  TileSource tiles(cells, job.assets, graphemes);
  CellBatcher batcher(tiles, job);
  const Point unit = unitOf(cells, tiles.atlas().ownUnit());
  const Affine canvasFromItem = job.canvasFromItem * Affine::translation({checkedCoordinate("x", cells.x()),
                                                                          checkedCoordinate("y", cells.y())});
  forEachSprite(cells, context, [&](const SpriteCells& read) {
    const CellShading shading{context.inks(), read.sprite.tui(), read.alpha};
    const Point size{1.0 * read.grid.columns(), 1.0 * read.grid.rows()};
    BufferDrawing(read.grid, canvasFromItem * placeSprite(read.sprite, size, unit), shading, batcher, job)
        .draw();
    job.endInstance(read.number);
  });
  const CellGrid screen = under([] { return "screen"; }, [&] { return buildGrid(cells.screen(), context); });
  const CellShading shading{context.inks(), true, 255};
  BufferDrawing(screen, canvasFromItem * Affine::scaling(unit.x, 2 * unit.y), shading, batcher, job).draw();
  job.endInstance(countSprites(cells));
}

}  // namespace karat
