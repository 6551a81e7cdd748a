#include "kernel/cpu/cell_screen.h"

#include "kernel/cpu/cell_layout.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/cpu/cell_screen.cpp"
#include <hwy/foreach_target.h>

#include "kernel/cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

#define PIXEL_FN HWY_INLINE
#define precise const
#include "kernel/pixel/cells.h"
#undef precise
#undef PIXEL_FN

// Any cell, by the steps of blendCellPixel.
class FloatCellShader {
 public:
  static constexpr auto kTag = kUints;

  HWY_INLINE FloatCellShader(const CellRecord& cell, uint background) : fg_(cellPaintOf(U(cell.fg))) {
    const CellPaint bg = cellPaintOf(U(cell.bg));
    ground_ = blend(backgroundPixel(background), bg.ink, bg.opacity);
  }

  HWY_INLINE auto operator()(U texel) const {
    return packOpaque(blend(ground_, inkOfTexel(fg_.ink, texel), opacityOfTexel(fg_.opacity, texel))).raw;
  }

 private:
  CellPaint fg_;
  Pixel ground_;
};

#if HWY_TARGET != HWY_SCALAR
// A white tile between two opaque colours, in 16-bit integers. The exact mix is a number of 255ths, which
// lies at least 1/510 from any half. Floats err by far less, so they round to the same byte.
class WholeCellShader {
 public:
  // The width of most cells.
  static constexpr hn::CappedTag<uint, 8> kTag{};
  using Words = hn::Vec<decltype(kTag)>;

  HWY_INLINE WholeCellShader(uint fg, uint ground) {
    for (int pair = 0; pair < 2; ++pair) {
      const Halves from = channelsOf(ground, pair);
      slope_[pair] = hn::Sub(channelsOf(fg, pair), from);
      base_[pair] = hn::Add(hn::Mul(from, hn::Set(kHalves, 255)), hn::Set(kHalves, 128));
    }
  }

  HWY_INLINE Words operator()(Words texel) const {
    alignas(16) static constexpr uint kAlphaTwice[4]{0x80038003, 0x80078007, 0x800b800b, 0x800f800f};
    const Halves alpha =
        hn::BitCast(kHalves, hn::TableLookupBytesOr0(texel, hn::LoadDup128(kTag, kAlphaTwice)));
    return hn::BitCast(kTag, hn::Or(mixed(alpha, 0), hn::ShiftLeft<8>(mixed(alpha, 1))));
  }

 private:
  static constexpr hn::Repartition<uint16_t, std::remove_const_t<decltype(kTag)>> kHalves{};
  using Halves = hn::Vec<decltype(kHalves)>;

  // Red and blue, or green and alpha.
  static HWY_INLINE Halves channelsOf(uint rgba, int pair) {
    return hn::BitCast(kHalves, hn::Set(kTag, __builtin_bswap32(rgba) >> 8 * pair & 0x00ff00ff));
  }

  // Under 65,536, the high half of a product with 257 divides by 255.
  HWY_INLINE Halves mixed(Halves alpha, int pair) const {
    return hn::MulHigh(hn::Add(base_[pair], hn::Mul(slope_[pair], alpha)), hn::Set(kHalves, 257));
  }

  Halves base_[2];
  Halves slope_[2];
};
#endif

// Cells are drawn from left to right in whole vectors, so what one spills is covered by the next.
template <typename Shader>
HWY_INLINE void fillCell(const Shader shade, const uint* texels, ptrdiff_t stride, uint* out, int width,
                         int rows, int roomInRow, ptrdiff_t rowWords) {
  constexpr auto kTag = Shader::kTag;
  constexpr int kStep = hn::MaxLanes(kTag);
  for (int x = 0; x < width; x += kStep) {
    const uint* from = texels + x;
    uint* to = out + x;
    if (HWY_LIKELY(x + kStep <= roomInRow)) {
#pragma GCC unroll 4
      for (int y = 0; y < rows; ++y)
        hn::StoreU(shade(hn::LoadU(kTag, from + y * stride)), kTag, to + y * rowWords);
      continue;
    }
    for (int y = 0; y < rows; ++y) {
      uint last[kStep];
      hn::StoreU(shade(hn::LoadU(kTag, from + y * stride)), kTag, last);
      std::copy_n(last, width - x, to + y * rowWords);
    }
  }
}

void drawCellScreenForTarget(const DrawList& list, const Pass& pass, uint8_t* pixels, int begin, int end) {
  const Shape& shape = list.shapes[pass.shapes.begin];
  const auto width = static_cast<int>(list.targets[pass.target].width);
  const auto rowAt = [&](int y) { return reinterpret_cast<uint*>(pixels) + ptrdiff_t{y} * width; };
  const PixelRect area = intersect(boundsOf(shape), {0, begin, width, end});
  const uint background = __builtin_bswap32(pass.background);
  for (int y = begin; y < end; ++y) {
    const bool covered = !area.empty() && y >= area.top && y < area.bottom;
    std::fill(rowAt(y), rowAt(y) + (covered ? area.left : width), background);
    if (covered) std::fill(rowAt(y) + area.right, rowAt(y + 1), background);
  }
  if (area.empty()) return;

  const CellLayout layout(*list.side->as<PaintRecord>(addressIn(shape.girth)), *list.side);
  Buffer<CellRun> room(area.width() + area.height());
  const std::span<const CellRun> columns = layout.columns(area.left, area.right, 0, room.data());
  for (const CellRun row : layout.rows(area.top, area.bottom, 0, room.data() + columns.size())) {
    const CellRecord* const cells = layout.cellsOf(row);
    for (const CellRun column : columns) {
      const CellRecord cell = cells[column.number];
      const auto stride = static_cast<ptrdiff_t>(cell.stride & kTileStrideMask);
      const uint* const texels =
          layout.texels() + cell.texel + (row.begin - row.origin) * stride + (column.begin - column.origin);
      const auto fill = [&](auto shader) HWY_ATTR __attribute__((always_inline)) {
        fillCell(shader, texels, stride, rowAt(row.begin) + column.begin, column.end - column.begin,
                 row.end - row.begin, area.right - column.begin, width);
      };
#if HWY_TARGET != HWY_SCALAR
      const uint ground = (cell.bg & 0xff) == 0 ? pass.background : cell.bg;
      const uint fg = stride == 0 ? ground : cell.fg;
      if (HWY_LIKELY((fg & ground & 0xff) == 0xff && (cell.stride & kColouredTile) == 0)) {
        fill(WholeCellShader(fg, ground));
        continue;
      }
#endif
      fill(FloatCellShader(cell, pass.background));
    }
  }
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(drawCellScreenForTarget);

bool isCellScreen(const DrawList& list, const Pass& pass) {
  const Target& target = list.targets[pass.target];
  if (pass.shapes.size() != 1 || (pass.background & 0xff) != 0xff || pass.samples != 1 || pass.linear ||
      target.format != TargetFormat::Rgba8 || target.left != 0 || target.top != 0)
    return false;
  const Shape& shape = list.shapes[pass.shapes.begin];
  if ((shape.style & (kKindMask | kPainted | kLit)) != (kSolid | kPainted)) return false;
  const PaintRecord& paint = *list.side->as<PaintRecord>(addressIn(shape.girth));
  return paint.kind == kCells && CellLayout::isDirect(paint);
}

void drawCellScreen(const DrawList& list, const Pass& pass, uint8_t* pixels, int begin, int end) {
  HWY_DYNAMIC_DISPATCH(drawCellScreenForTarget)(list, pass, pixels, begin, end);
}

}  // namespace karat
#endif
