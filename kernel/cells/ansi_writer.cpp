#include "kernel/cells/ansi_writer.h"

#include <fmt/format.h>

#include <array>

#include "kernel/cells/c64.h"

namespace karat {
namespace {

// By modifier bit.
constexpr std::array kRenditionCodes{1, 2, 3, 4, 5, 6, 7, 8, 9};
constexpr uint32_t kTerminalModifiers = (1U << kRenditionCodes.size()) - 1;
// On a space, all that can be seen besides the background.
constexpr uint32_t kShowsOnSpace = kUnderlined | kReversed | kCrossedOut;

void appendColour(int code, CellColour colour, std::string& out) {
  if (colour.isReset()) {
    out += fmt::format("\x1b[{}m", code + 1);
    return;
  }
  const uint32_t rgba = colour.rgba();
  out += colour.isExact()
             ? fmt::format("\x1b[{};2;{};{};{}m", code, rgba >> 24, rgba >> 16 & 0xff, rgba >> 8 & 0xff)
             : fmt::format("\x1b[{};5;{}m", code, colour.index());
}

}  // namespace

std::vector<AnsiWriter::Shown> AnsiWriter::shownRow(std::span<const Cell> row, const Graphemes& graphemes) {
  std::vector<Shown> shown(row.size());
  for (size_t x = 0; x < row.size(); x += row[x].symbol.columns()) {
    Cell cell = row[x];
    if (cell.symbol.isSprite()) {
      // No terminal has a game's own pictures.
      const C64Shape shape = c64ShapeOf(cell.symbol).value_or(C64Shape{U'▒', false});
      cell.symbol = Symbol::narrow(shape.character);
      cell.modifiers ^= shape.inverted ? kReversed : 0;
    }
    if (x + cell.symbol.columns() > row.size()) cell.symbol = {};
    if (cell.symbol.isSpace() && (cell.modifiers & kShowsOnSpace) == 0) cell = {.bg = cell.bg};
    shown[x] = {graphemes.text(cell.symbol), cell.fg, cell.bg, cell.modifiers & kTerminalModifiers};
  }
  return shown;
}

void AnsiWriter::appendRun(std::span<const Shown> cells, std::string& out) {
  Shown pen;
  for (const Shown& cell : cells) {
    if (cell.text.empty()) continue;
    const bool onlyGround = cell.text == " " && ((cell.modifiers | pen.modifiers) & kShowsOnSpace) == 0;
    const Shown wanted{
        {}, onlyGround ? pen.fg : cell.fg, cell.bg, onlyGround ? pen.modifiers : cell.modifiers};
    if ((pen.modifiers & ~wanted.modifiers) != 0) {
      out += "\x1b[0m";
      pen = {};
    }
    for (size_t bit = 0; bit < kRenditionCodes.size(); ++bit) {
      if ((wanted.modifiers & ~pen.modifiers) >> bit & 1)
        out += fmt::format("\x1b[{}m", kRenditionCodes[bit]);
    }
    if (wanted.fg != pen.fg) appendColour(38, wanted.fg, out);
    if (wanted.bg != pen.bg) appendColour(48, wanted.bg, out);
    pen = wanted;
    out += cell.text;
  }
  if (pen != Shown()) out += "\x1b[0m";
}

std::string AnsiWriter::write(const CellGrid& grid, const Graphemes& graphemes) {
  std::string out;
  if (screen_.size() != grid.rows() || screen_.empty() || screen_[0].size() != grid.columns()) {
    if (!screen_.empty()) out = fmt::format("\x1b[{}A\x1b[J", screen_.size());
    screen_.clear();
    for (uint32_t y = 0; y < grid.rows(); ++y) {
      appendRun(screen_.emplace_back(shownRow(grid.row(y), graphemes)), out);
      out += '\n';
    }
    return out;
  }

  // Moves are relative, since the picture may stand anywhere on the user's screen.
  uint32_t cursorRow = grid.rows();
  const auto moveTo = [&](size_t x, uint32_t y) {
    if (y < cursorRow) out += fmt::format("\x1b[{}A", cursorRow - y);
    if (y > cursorRow) out += fmt::format("\x1b[{}B", y - cursorRow);
    out += fmt::format("\x1b[{}G", x + 1);
    cursorRow = y;
  };
  for (uint32_t y = 0; y < grid.rows(); ++y) {
    std::vector<Shown> row = shownRow(grid.row(y), graphemes);
    for (size_t first = 0, end = 0; first < row.size(); first = std::max(end, first + 1)) {
      for (end = first; end < row.size() && row[end] != screen_[y][end];) ++end;
      if (end == first) continue;
      moveTo(first, y);
      appendRun(std::span(row).subspan(first, end - first), out);
    }
    screen_[y] = std::move(row);
  }
  if (!out.empty()) moveTo(0, grid.rows());
  return out;
}

CellGrid halfBlocksOf(const FrameView& frame) {
  const auto colourAt = [&](size_t x, uint32_t y) {
    const uint8_t* const pixel = y < frame.height ? frame.row(y) + 4 * x : nullptr;
    if (!pixel || pixel[3] < 128) return CellColour();
    return CellColour::exact(uint32_t{pixel[0]} << 24 | uint32_t{pixel[1]} << 16 | uint32_t{pixel[2]} << 8 |
                             0xff);
  };
  CellGrid grid(frame.width, (frame.height + 1) / 2);
  for (uint32_t y = 0; y < grid.rows(); ++y) {
    for (uint32_t x = 0; x < grid.columns(); ++x) {
      const CellColour upper = colourAt(x, 2 * y);
      const CellColour lower = colourAt(x, 2 * y + 1);
      Cell& cell = grid.row(y)[x];
      if (!upper.isReset()) {
        cell = {Symbol::narrow(U'▀'), upper, lower};
      } else if (!lower.isReset()) {
        cell = {Symbol::narrow(U'▄'), lower};
      }
    }
  }
  return grid;
}

}  // namespace karat
