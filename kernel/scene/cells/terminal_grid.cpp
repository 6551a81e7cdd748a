#include "kernel/scene/cells/terminal_grid.h"

#include <numeric>

#include "kernel/scene/cells/atlas.h"
#include "kernel/scene/cells/buffers.h"
#include "kernel/scene/cells/cells_item.h"
#include "kernel/scene/viewport.h"

namespace karat {
namespace {

// It grows to hold whatever lies within the scene.
class TerminalSheet {
 public:
  explicit TerminalSheet(const v1::Scene& scene) : size_{1.0 * scene.width(), 1.0 * scene.height()} {}

  // `corner` and `cell` are in pixels.
  void add(const CellGrid& source, Point corner, Point cell, const v1::Cells& cells, const CellInks& inks) {
    if (source.cells().empty() || std::min(cell.x, cell.y) < 1e-9) return;
    const auto inCells = [](double pixels, double pitch) {
      return static_cast<int64_t>(std::clamp(std::round(pixels / pitch), -1e9, 1e9));
    };
    const int64_t left = inCells(corner.x, cell.x);
    const int64_t top = inCells(corner.y, cell.y);
    const int64_t right = std::min(left + source.columns(), inCells(size_.x, cell.x));
    const int64_t bottom = std::min(top + source.rows(), inCells(size_.y, cell.y));
    if (right <= std::max<int64_t>(left, 0) || bottom <= std::max<int64_t>(top, 0)) return;
    growTo(right, bottom);

    const auto shown = [&](CellColour colour) {
      if (colour.isExact()) return (colour.rgba() & 0xff) == 0 ? CellColour() : colour;
      const bool replaced = !colour.isReset() && colour.index() < static_cast<uint32_t>(cells.colors_size());
      return replaced ? CellColour::exact(inks.indexed[colour.index()]) : colour;
    };
    for (int64_t y = std::max<int64_t>(top, 0); y < bottom; ++y) {
      const std::span<const Cell> row = source.row(static_cast<uint32_t>(y - top));
      for (int64_t x = 0; x < right - left; x += row[x].symbol.columns()) {
        const Cell& own = row[x];
        const uint32_t unseen = own.fg.isExact() && shown(own.fg).isReset() ? kHidden : 0;
        if (own.blank() && (own.modifiers & (kReversed | kUnderlined | kCrossedOut)) == 0) continue;
        grid.put(left + x, y, {own.symbol, shown(own.fg), shown(own.bg), own.modifiers | unseen});
      }
    }
  }

  CellGrid grid;

 private:
  void growTo(int64_t columns, int64_t rows) {
    if (columns <= grid.columns() && rows <= grid.rows()) return;
    CellGrid larger(std::max<uint64_t>(columns, grid.columns()), std::max<uint64_t>(rows, grid.rows()));
    larger.paste(grid, 0, 0);
    grid = std::move(larger);
  }

  Point size_;
};

void addToTerminal(const v1::Cells& cells, const CellSetting& setting, Graphemes& graphemes,
                   TerminalSheet& sheet) {
  CellContext context(cells, setting, graphemes);
  const Point unit = unitOf(cells, CellAtlas(cells.atlas(), setting.assets).ownUnit());
  const Point origin{checkedCoordinate("x", cells.x()), checkedCoordinate("y", cells.y())};
  under([] { return "screen"; },
        [&] {
          sheet.add(buildGrid(cells.screen(), context), origin, cellSizeOf(unit, true), cells,
                    context.inks());
        });
  forEachSprite(cells, context, [&](const SpriteCells& read) {
    const Point cell = cellSizeOf(unit, read.sprite.tui());
    if (read.alpha > 0)
      sheet.add(read.grid, origin + cornerOfSprite(read.sprite, cell), cell, cells, context.inks());
    context.spend(sheet.grid.cells().size() / 64);
  });
}

}  // namespace

bool isCellScene(const v1::Scene& scene) {
  int items = 0;
  for (const v1::Layer& layer : scene.layers()) {
    const auto plain = [](const v1::Item& item) {
      return item.has_cells() && !item.has_clip() && !item.has_animation();
    };
    if (!layer.camera().empty() || layer.has_clip() || !std::ranges::all_of(layer.items(), plain))
      return false;
    items += layer.items_size();
  }
  return items > 0;
}

CellGrid terminalGridOf(const v1::Scene& scene, double time, SceneAssets& assets, Graphemes& graphemes) {
  // No frame is drawn, so its size is free of the limit on one.
  v1::View view;
  view.set_time(time);
  view.set_fit_width(1);
  view.set_fit_height(1);
  viewportOf(scene, view);

  const Palette palette(scene, time);
  const Cancellation never;
  std::vector<int> order(scene.layers().size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int layer) { return scene.layers(layer).z(); });
  TerminalSheet sheet(scene);
  for (const int layer : order) {
    for (int item = 0; item < scene.layers(layer).items_size(); ++item) {
      under([&] { return fmt::format("layers[{}].items[{}].cells", layer, item); },
            [&] {
              addToTerminal(scene.layers(layer).items(item).cells(), {scene, palette, assets, never, time},
                            graphemes, sheet);
            });
    }
  }
  return std::move(sheet.grid);
}

}  // namespace karat
