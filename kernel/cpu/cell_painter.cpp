// A batch that lies on the canvas's own pixels is drawn cell by cell, so colours are found once and texels
// are loaded in rows. The bits are those of blendCellPixel, which gathers everything at each pixel.
#include "kernel/cpu/cell_layout.h"
#include "kernel/cpu/tile_shader.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/cpu/cell_painter.cpp"
#include <hwy/foreach_target.h>

#include "kernel/cpu/cell_painter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

#define PIXEL_FN HWY_INLINE
#define precise const
#include "kernel/pixel/cells.h"
#undef precise
#undef PIXEL_FN

// Four words from each of as many rows as fill the vector.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> loadTexelRows(Tag tag, const uint* first, ptrdiff_t stride) {
  if constexpr (hn::MaxLanes(Tag()) <= 4) {
    return hn::LoadU(tag, first);
  } else {
    const hn::Half<Tag> half;
    constexpr ptrdiff_t kRowsInHalf = hn::MaxLanes(Tag()) / 8;
    // Unqualified, since the scalar target has none.
    return Combine(tag, loadTexelRows(half, first + kRowsInHalf * stride, stride),
                   loadTexelRows(half, first, stride));
  }
}

template <bool kOpaque>
class CellPainter {
 public:
  HWY_INLINE CellPainter(const TilePlace& place, const Shape& shape, Lights lights, Layer<kOpaque>& layer)
      : place_(place), shape_(shape), lights_(lights), layer_(layer) {}

  HWY_NOINLINE void draw(const CellLayout& layout) const {
    const PixelRect tile = place_.area();
    const PixelRect area = intersect(boundsOf(shape_), tile);
    CellRun room[2 * kTileSide];
    const std::span<const CellRun> columns = layout.columns(area.left, area.right, tile.left, room);
    const uint* const texels = layout.texels();
    for (const CellRun& row : layout.rows(area.top, area.bottom, tile.top, room + kTileSide)) {
      for (const CellRun& column : columns) {
        const CellRecord& cell = layout.cellsOf(row)[column.number];
        if (((cell.fg | cell.bg) & 0xff) == 0) continue;
        if ((cell.stride & kColouredTile) != 0 || isLit(shape_)) {
          drawInGeneral(cell, texels, column, row);
        } else if (((row.begin | row.end | column.begin | column.end) & 3) == 0) {
          drawCell<false, false>(cell, texels, column, row);
        } else {
          drawCell<true, false>(cell, texels, column, row);
        }
      }
    }
  }

 private:
  HWY_NOINLINE void drawInGeneral(const CellRecord& cell, const uint* texels, CellRun column,
                                  CellRun row) const {
    drawCell<true, true>(cell, texels, column, row);
  }

  // A block that it shares with other cells is drawn whole, with no opacity outside its own part.
  template <bool kSharesBlocks, bool kGeneral>
  HWY_INLINE void drawCell(const CellRecord cell, const uint* texels, const CellRun column,
                           const CellRun row) const {
    Layer<kOpaque>& layer = layer_;
    const CellPaint fg = cellPaintOf(U(cell.fg));
    const CellPaint bg = cellPaintOf(U(cell.bg));
    const Ink bgInk = kGeneral ? litInk(bg.ink, shape_, lights_) : bg.ink;
    const uint bgAlpha = cell.bg & 0xff;
    const auto stride = static_cast<ptrdiff_t>(cell.stride & kTileStrideMask);
    const ptrdiff_t atCorner = cell.texel - row.origin * stride - column.origin;

    for (int top = row.begin & -4; top < row.end; top += 4) {
      for (int left = column.begin & -4; left < column.end; left += 4) {
        const int block = 2 * top + left / 4;
#pragma GCC unroll 2
        for (int first = 0; first < kBlockPixels; first += kLanes) {
          const F share = kSharesBlocks ? shareInside(column, row, left, top, first) : F(1.0f);
          Pixel pixel{bgInk.red, bgInk.green, bgInk.blue, F(1.0f)};
          if (kSharesBlocks || bgAlpha != 0xff) {
            pixel = layer.get({block, first});
            if (bgAlpha != 0) pixel = blend(pixel, bgInk, kSharesBlocks ? bg.opacity * share : bg.opacity);
          }
          if (stride != 0) {
            const U texel = loadTexelRows(
                kUints, texels + (atCorner + (top + first / 4) * stride + left + first % 4), stride);
            const F opacity = opacityOfTexel(fg.opacity, texel);
            pixel = blend(pixel, kGeneral ? litInk(inkOfTexel(fg.ink, texel), shape_, lights_) : fg.ink,
                          kSharesBlocks ? opacity * share : opacity);
          }
          layer.set({block, first}, pixel);
        }
      }
    }
  }

  // 1 or 0.
  static HWY_INLINE F shareInside(CellRun column, CellRun row, int left, int top, int first) {
    const F x = load(kPixelsInBlock.x + first) + static_cast<float>(left);
    const F y = load(kPixelsInBlock.y + first) + static_cast<float>(top);
    const B across = both(x > static_cast<float>(column.begin), x < static_cast<float>(column.end));
    const B down = both(y > static_cast<float>(row.begin), y < static_cast<float>(row.end));
    return select(both(across, down), 1.0f, 0.0f);
  }

  const TilePlace& place_;
  const Shape& shape_;
  Lights lights_;
  Layer<kOpaque>& layer_;
};

template <bool kOpaque>
void drawCells(const Shape& shape, const TilePlace& place, const TileJob& job, Layer<kOpaque>& layer) {
  const PaintRecord paint = *job.list.side->as<PaintRecord>(addressIn(shape.girth));
  const SideStore& side = *job.list.side;
  const Lights lights = job.lights();
  if (CellLayout::isDirect(paint))
    return CellPainter<kOpaque>(place, shape, lights, layer).draw({paint, side});
  const CellBatch batch{side.at(paint.data), side.at(addressIn(paint.values[2]))};
  forEachPartRolled(place.blocksUnder(shape), [&](Part part) KARAT_VECTOR_LAMBDA {
    const F x = place.x(part);
    const F y = place.y(part);
    const F opacity = select(insideBounds(shape, x, y), 1.0f, 0.0f);
    layer.set(part, blendCells(layer.get(part), shape, lights, paint, batch, x, y, opacity));
  });
}

template void drawCells(const Shape&, const TilePlace&, const TileJob&, Layer<true>&);
template void drawCells(const Shape&, const TilePlace&, const TileJob&, Layer<false>&);

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
