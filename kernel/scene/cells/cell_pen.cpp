#include "kernel/scene/cells/cell_pen.h"

namespace karat {
namespace {

CellRect sharedCells(const CellRect& a, const CellRect& b) {
  const int64_t x = std::max(a.x, b.x);
  const int64_t y = std::max(a.y, b.y);
  return {x, y, std::max<int64_t>(std::min(a.right(), b.right()) - x, 0),
          std::max<int64_t>(std::min(a.bottom(), b.bottom()) - y, 0)};
}

}  // namespace

CellPen::CellPen(CellGrid& grid, CellContext& context)
    : grid_(&grid), context_(&context), area_{0, 0, grid.columns(), grid.rows()}, clip_(area_) {}

CellPen CellPen::within(const CellRect& part) const {
  CellPen inner = *this;
  inner.area_ = {area_.x + part.x, area_.y + part.y, part.width, part.height};
  inner.clip_ = sharedCells(clip_, inner.area_);
  return inner;
}

CellPen CellPen::escapingTo(const CellRect& part) const {
  return CellPen(*grid_, *context_).within(within(part).area_);
}

CellPen CellPen::blinded() const {
  CellPen blind = *this;
  blind.clip_ = {};
  return blind;
}

void CellPen::put(int64_t x, int64_t y, const Cell& cell) const {
  x += area_.x;
  y += area_.y;
  if (x >= clip_.x && x + cell.symbol.columns() <= clip_.right() && y >= clip_.y && y < clip_.bottom())
    grid_->put(x, y, cell);
}

template <typename Visit>
void CellPen::forCellsIn(const CellRect& part, Visit visit) const {
  const CellRect cells = within(part).clip_;
  if (cells.width == 0) return;
  context_->spend(static_cast<uint64_t>(cells.width * cells.height));
  for (int64_t y = cells.y; y < cells.bottom(); ++y) {
    for (int64_t x = cells.x; x < cells.right(); ++x) visit(x, y);
  }
}

void CellPen::fill(const CellRect& part, const Cell& cell) const {
  forCellsIn(part, [&](int64_t x, int64_t y) { grid_->put(x, y, cell); });
}

int64_t CellPen::write(int64_t x, int64_t y, std::string_view text, const Cell& style) const {
  context_->spend(text.size());
  context_->graphemes.forEach(text, [&](Symbol symbol) {
    put(x, y, style.showing(symbol));
    x += symbol.columns();
  });
  return x;
}

void CellPen::draw(const v1::CellSpan& span, const Cell& style) const {
  const bool writes = !span.text().empty() || !span.sprites().empty();
  if (!span.text().empty() && !span.sprites().empty())
    fail(ErrorCode::BadInput, "sprites: give either these or text");
  if (writes && (span.has_columns() || span.has_rows()))
    fail(ErrorCode::BadInput, "{}: is for a span that only restyles", span.has_rows() ? "rows" : "columns");

  const Cell own = context_->styled(style, span.style());
  int64_t next = write(span.column(), span.row(), span.text(), own);
  for (const uint32_t sprite : span.sprites()) {
    if (sprite >= kSpriteCount)
      fail(ErrorCode::BadInput, "sprites: {} is not 256 x block + index, with both under 256", sprite);
    put(next++, span.row(), own.showing(Symbol::sprite(sprite)));
  }
  if (writes) return;

  const v1::CellStyle& given = span.style();
  const uint32_t modifiers = context_->styled({}, given).modifiers;
  const CellRect part{span.column(), span.row(), span.has_columns() ? span.columns() : width(),
                      span.has_rows() ? span.rows() : 1};
  forCellsIn(part, [&](int64_t x, int64_t y) {
    Cell& cell = grid_->row(static_cast<uint32_t>(y))[static_cast<size_t>(x)];
    const Cell& sized = given.scale().empty() ? cell : own;
    cell = {cell.symbol,
            given.fg().empty() ? cell.fg : own.fg,
            given.bg().empty() ? cell.bg : own.bg,
            cell.modifiers | modifiers,
            sized.scaleX,
            sized.scaleY};
  });
}

void CellPen::draw(const v1::CellBorder& border, const Cell& style) const {
  using Border = v1::CellBorder;
  const Cell own = context_->styled(style, border.style());
  const std::u32string_view characters = borderCharacters(border.kind());
  const auto piece = [&](bool present, size_t index, const CellRect& part) {
    if (present) fill(part, own.showing(Symbol::narrow(characters[index])));
  };
  for (const bool low : {false, true}) {
    piece(hasSide(border, low ? Border::BOTTOM : Border::TOP), 0, {0, low ? height() - 1 : 0, width(), 1});
    piece(hasSide(border, low ? Border::RIGHT : Border::LEFT), 1, {low ? width() - 1 : 0, 0, 1, height()});
  }
  for (size_t corner = 0; corner < 4; ++corner) {
    const bool right = corner % 2 == 1;
    const bool bottom = corner >= 2;
    piece(hasSide(border, right ? Border::RIGHT : Border::LEFT) &&
              hasSide(border, bottom ? Border::BOTTOM : Border::TOP),
          2 + corner, {right ? width() - 1 : 0, bottom ? height() - 1 : 0, 1, 1});
  }
}

std::u32string_view borderCharacters(v1::CellBorder::Kind kind) {
  if (kind == v1::CellBorder::DOUBLE) return U"═║╔╗╚╝╠╣╦╩╬";
  if (kind == v1::CellBorder::ROUNDED) return U"─│╭╮╰╯├┤┬┴┼";
  return kind == v1::CellBorder::THICK ? U"━┃┏┓┗┛┣┫┳┻╋" : U"─│┌┐└┘├┤┬┴┼";
}

bool hasSide(const v1::CellBorder& border, v1::CellBorder::Side side) {
  const auto& sides = border.sides();
  return border.kind() != v1::CellBorder::NONE &&
         (sides.empty() || std::ranges::find(sides, static_cast<int>(side)) != sides.end());
}

CellRect insideBorder(const CellRect& whole, const v1::CellBorder& border) {
  const auto thickness = [&](v1::CellBorder::Side side) { return hasSide(border, side) ? 1 : 0; };
  return whole.inset(thickness(v1::CellBorder::TOP), thickness(v1::CellBorder::RIGHT),
                     thickness(v1::CellBorder::BOTTOM), thickness(v1::CellBorder::LEFT));
}

}  // namespace karat
