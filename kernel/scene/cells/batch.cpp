#include "kernel/scene/cells/batch.h"

#include "kernel/scene/vector/paint_records.h"
#include "kernel/scene/vector/regions.h"

namespace karat {
namespace {

// In pixels. A larger cell is drawn at this size and enlarged.
constexpr double kWidestCell = 500;
constexpr double kTallestCell = 1000;
// Smaller ones would drop out between pixels, so they are drawn at twice their size and averaged.
constexpr double kSmallestCell = 2;
constexpr double kLongestBatchSide = 65'535;
// How many cells left of the first that shows may still reach it: a wide one in italics.
constexpr uint32_t kCellsReaching = 2;

static_assert(kTallestCell + 1 < 1U << (32 - kCellNumberBits) && kMostGridCells <= 1U << kCellNumberBits);

// For cells that cannot be drawn straight onto the canvas.
double resampledPitch(double length, double most) {
  return length < kSmallestCell ? 2 * length : std::min(std::round(length), most);
}

}  // namespace

CellShading::Colours CellShading::modified(const Cell& cell, Colours colours) const {
  if (cell.modifiers & kReversed) colours = {inks.of(cell.bg, inks.resetBg), colours.fg};
  uint32_t rgb = colours.fg & 0xffffff00;
  if (cell.modifiers & kBold) {
    const auto brighter = [&](int shift) {
      return std::min((colours.fg >> shift & 0xff) * 13 / 10, 255U) << shift;
    };
    rgb = brighter(24) | brighter(16) | brighter(8);
  }
  const uint32_t own = colours.fg & 0xff;
  const uint32_t fgAlpha = cell.modifiers & kHidden ? 0 : cell.modifiers & kDim ? own * 6 / 10 : own;
  return {rgb | fgAlpha * alpha / 255, (colours.bg & 0xffffff00) | (colours.bg & 0xff) * alpha / 255};
}

CellBatcher::Axis::Axis(double cellOrigin, double cellPitch, uint32_t cells, double from, double to)
    : origin(cellOrigin), pitch(cellPitch) {
  const auto cellAt = [&](double pixel) { return std::clamp((pixel - origin) / pitch, 0.0, 1.0 * cells); };
  first = static_cast<uint32_t>(cellAt(from - 1));
  count = static_cast<uint32_t>(std::ceil(cellAt(to + 1))) - first;
  if (count == 0) return;
  low = static_cast<int>(std::max(1.0 * edge(first), std::floor(from)));
  high = static_cast<int>(std::min(1.0 * edge(first + count), std::ceil(to)));
  if (low >= high) count = 0;
}

void CellBatcher::Axis::map(uint32_t step, uint32_t* words) const {
  for (uint32_t cell = 0; cell < count; ++cell) {
    const int start = edge(first + cell);
    const int end = std::min(edge(first + cell + 1), high);
    for (int pixel = std::max(start, low); pixel < end; ++pixel)
      words[pixel - low] = cell * step | static_cast<uint32_t>(pixel - start) << kCellNumberBits;
  }
}

void CellBatcher::draw(const CellPatch& patch, const CellShading& shading, CellParts parts) {
  const Affine& placed = patch.canvasFromCells;
  const std::optional<Affine> cellsFromCanvas = placed.inverse();
  if (!cellsFromCanvas || job_.sink.clip().empty() || patch.columns == 0 || shading.alpha == 0) return;

  // The grid is the plane of whole pixels in which cells are laid out: the canvas itself, where that can be.
  Affine gridFromCells = placed;
  Box seen = boxOf(job_.sink.clip());
  std::optional<Affine> canvasFromGrid;
  if (!placed.keepsAxes() || std::min(placed.xAxis.x, placed.yAxis.y) < kSmallestCell ||
      placed.xAxis.x > kWidestCell || placed.yAxis.y > kTallestCell) {
    const Point pitch{resampledPitch(lengthOf(placed.xAxis), kWidestCell),
                      resampledPitch(lengthOf(placed.yAxis), kTallestCell)};
    gridFromCells = Affine::scaling(pitch.x, pitch.y);
    canvasFromGrid = placed * Affine::scaling(1 / pitch.x, 1 / pitch.y);
    seen = transformedBox(gridFromCells * *cellsFromCanvas, seen).grown({1, 1});
    // Far enough out, pixels no longer fit an int.
    if (std::min(seen.high.x, pitch.x * patch.columns) > 1e9 ||
        std::min(seen.high.y, pitch.y * patch.rows) > 1e9)
      return;
  }
  // Italics may lean into one more column.
  const uint32_t columns =
      patch.columns + ((patch.columns + uint64_t{1}) * patch.rows <= kMostGridCells ? 1 : 0);
  const Axis across(gridFromCells.origin.x, gridFromCells.xAxis.x, columns, seen.low.x, seen.high.x);
  const Axis down(gridFromCells.origin.y, gridFromCells.yAxis.y, patch.rows, seen.low.y, seen.high.y);
  if (across.count == 0 || down.count == 0) return;
  if (std::max(across.pixels(), down.pixels()) > kLongestBatchSide)
    fail(ErrorCode::OverLimit, ": is skewed so far that over {} px of it could show", kLongestBatchSide);

  edges_.clear();
  for (int64_t cell = int64_t{across.first} - kCellsReaching; cell <= across.first + across.count + 2; ++cell)
    edges_.push_back(across.edge(cell));
  for (const auto& entry : placed_) recentFor(entry.first) = {};
  placed_.clear();
  tiles_.clear();
  extras_.clear();
  // Lanes read whole blocks, which can reach three rows beyond a tile of three cells.
  margin_ = 12 * (static_cast<uint32_t>(across.pitch) + 2);
  texelCount_ = margin_;
  records_.assign(size_t{across.count} * down.count, {});
  for (uint32_t row = 0; row < down.count; ++row) recordRow(patch, row, across, down, shading, parts);

  emit(records_, across, down, canvasFromGrid);
  if (!extras_.empty()) emit(extras_, across, down, canvasFromGrid);
}

void CellBatcher::recordRow(const CellPatch& patch, uint32_t row, const Axis& across, const Axis& down,
                            const CellShading& shading, CellParts parts) {
  TileRequest request{.tui = shading.tui,
                      .height = down.edge(down.first + row + 1) - down.edge(down.first + row),
                      .cell = {across.pitch, down.pitch}};
  if (request.height == 0) return;
  const Cell* const cells = patch.cells + (down.first + row) * patch.stride;
  const size_t rowStart = size_t{row} * across.count;
  CellRecord* const records = &records_[rowStart];
  const uint32_t end = std::min(across.first + across.count, patch.columns);
  uint32_t x = 0;
  while (x + kCellsReaching < across.first) x += cells[x].symbol.columns();

  for (; x < end; x += cells[x].symbol.columns()) {
    const Cell& cell = cells[x];
    const CellShading::Colours colours = shading.of(cell);
    const int64_t column = int64_t{x} - across.first;
    const int* const edges = &edges_[static_cast<size_t>(column + kCellsReaching)];
    // A wide symbol in the last column has no room.
    const bool wide = cell.symbol.wide() && x + 1 < patch.columns;
    request.symbol = wide == cell.symbol.wide() ? cell.symbol : Symbol();
    request.modifiers = cell.modifiers & kTileModifiers;
    request.width = edges[wide ? 2 : 1] - edges[0];
    request.overhang = cell.modifiers & kItalic ? edges[wide ? 3 : 2] - edges[0] - request.width : 0;

    bool special = false;
    CellRecord record{.bg = parts == CellParts::Symbols ? 0 : colours.bg};
    if (parts != CellParts::Backgrounds && (colours.fg & 0xff) != 0 && request.width > 0) {
      Placed tile = place(request);
      uint32_t fg = colours.fg;
      special = tile.emoji || (cell.modifiers & kItalic) != 0;
      if (special) [[unlikely]] {
        recordExtras(cell, request, fg, rowStart, column, across);
        request.modifiers &= tile.emoji ? kItalic : kTileModifiers;
        tile = place(request);
        fg |= tile.emoji ? 0xffffff00 : 0;
      }
      record = {tile.texel, tile.stride, tile.stride == 0 ? 0 : fg, record.bg};
    }
    if (column >= 0) records[column] = record;
    if (wide && column >= -1 && column + 1 < across.count) {
      record.texel += record.stride == 0 ? 0 : static_cast<uint32_t>(edges[1] - edges[0]);
      records[column + 1] = record;
    }
    if (column >= 0 && !cell.symbol.wide() && record.stride != 0 && !special)
      x += recordRun({&cell, end - x}, request, edges, &records[column]);
  }
}

uint32_t CellBatcher::recordRun(std::span<const Cell> cells, const TileRequest& request, const int* edges,
                                CellRecord* records) {
  const Cell style = cells[0];
  const CellRecord first = records[0];
  const uint64_t sizeless =
      keyOf({.symbol = Symbol::narrow(0), .modifiers = request.modifiers, .height = request.height});
  uint32_t next = 1;
  for (; next < cells.size(); ++next) {
    const Cell& cell = cells[next];
    const uint64_t key =
        sizeless | cell.symbol.code() | static_cast<uint64_t>(edges[next + 1] - edges[next]) << kWidthShift;
    const Placed& tile = recentFor(key);
    if (cell.fg != style.fg || cell.bg != style.bg || cell.modifiers != style.modifiers ||
        cell.symbol.wide() || tile.key != key || tile.emoji)
      break;
    records[next] = {tile.texel, tile.stride, tile.stride == 0 ? 0 : first.fg, first.bg};
  }
  return next - 1;
}

void CellBatcher::recordExtras(const Cell& cell, const TileRequest& request, uint32_t fg, size_t rowStart,
                               int64_t column, const Axis& across) {
  const auto add = [&](uint32_t cellsOn, const Placed& tile, uint32_t ink) {
    const int64_t target = column + cellsOn;
    if (tile.stride == 0 || target < 0 || target >= across.count) return;
    const int* const edges = &edges_[static_cast<size_t>(column + kCellsReaching)];
    extras_.resize(records_.size());
    extras_[rowStart + static_cast<size_t>(target)] = {
        tile.texel + static_cast<uint32_t>(edges[cellsOn] - edges[0]), tile.stride, ink, 0};
  };
  const Placed tile = place(request);
  const uint32_t columns = request.symbol.columns();
  if (request.overhang > 0) add(columns, tile, tile.emoji ? fg | 0xffffff00 : fg);
  // An emoji is not tinted, but its lines are.
  TileRequest lines = request;
  lines.symbol = {};
  lines.modifiers = cell.modifiers & (kUnderlined | kCrossedOut);
  for (uint32_t part = 0; tile.emoji && lines.modifiers != 0 && part < columns; ++part)
    add(part, place(lines), fg);
}

const CellBatcher::Placed& CellBatcher::placeAnew(const TileRequest& request, uint64_t key) {
  const auto [entry, fresh] = placed_.try_emplace(key, Placed{key});
  if (fresh) {
    job_.cancellation.throwIfFired();
    const Tile& tile = *tiles_.emplace_back(source_.tile(request));
    const auto stride = static_cast<uint32_t>(request.width + request.overhang);
    if (!tile.texels.empty()) {
      entry->second = {key, static_cast<uint32_t>(texelCount_), stride | (tile.coloured ? kColouredTile : 0),
                       tile.emoji && request.tui};
    }
    if ((texelCount_ += tile.texels.size()) > kMostSideBytes / sizeof(uint32_t))
      fail(ErrorCode::OverLimit, ": its tiles are over the limit of {} MiB", kMostSideBytes >> 20);
  }
  return recentFor(key) = entry->second;
}

uint32_t CellBatcher::storeTiles() {
  const auto [entry, fresh] = stored_.try_emplace({margin_, tiles_});
  if (!fresh) return entry->second;
  const SideSpace space = job_.sink.side().take(sizeof(uint32_t) * (texelCount_ + margin_));
  uint32_t* next = std::fill_n(reinterpret_cast<uint32_t*>(space.bytes), margin_, 0);
  for (const std::shared_ptr<const Tile>& tile : tiles_) next = std::ranges::copy(tile->texels, next).out;
  std::fill_n(next, margin_, 0);
  return entry->second = space.address;
}

void CellBatcher::emit(const std::vector<CellRecord>& records, const Axis& across, const Axis& down,
                       const std::optional<Affine>& canvasFromGrid) {
  if (std::ranges::all_of(records, [](const CellRecord& cell) { return ((cell.fg | cell.bg) & 0xff) == 0; }))
    return;
  ShapeSink& sink = job_.sink;
  const SideSpace space = sink.side().take(sizeof(uint32_t) * (across.pixels() + down.pixels()) +
                                           sizeof(CellRecord) * records.size());
  auto* const words = reinterpret_cast<uint32_t*>(space.bytes);
  across.map(1, words);
  down.map(across.count, words + across.pixels());
  std::memcpy(words + across.pixels() + down.pixels(), records.data(), sizeof(CellRecord) * records.size());

  PaintRecord paint =
      textureRecord(kCells, kClear | (canvasFromGrid ? kBilinear : 0), across.pixels(), down.pixels());
  paint.data = space.address;
  paint.values[2] = addressAsFloat(storeTiles());
  const Affine canvasFromPaint =
      canvasFromGrid.value_or(Affine{}) * Affine::translation({1.0 * across.low, 1.0 * down.low});
  const std::optional<Affine> paintFromCanvas = canvasFromPaint.inverse();
  if (!paintFromCanvas) return;
  const double fringe = canvasFromGrid ? 0.5 : 0;
  const Box reach = Box{{0, 0}, {1.0 * paint.width, 1.0 * paint.height}}.grown({fringe, fringe});
  const Brush brush = paintedBrush(paint, *paintFromCanvas, Brush::solid(0xff), sink.side());
  if (brush.paint)
    sink.addSolid(brush, pixelsTouching(transformedBox(canvasFromPaint, reach), sink.canvas()));
}

}  // namespace karat
