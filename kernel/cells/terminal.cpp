#include "kernel/cells/terminal.h"

#include <vterm.h>

#include "kernel/base/allowance.h"
#include "kernel/base/error.h"

namespace karat {
namespace {

// libvterm puts arrays as long as its input on the stack.
constexpr size_t kMostBytesSent = 1024;

CellColour colourOfPen(const VTermColor& colour) {
  if (colour.type & VTERM_COLOR_DEFAULT_MASK) return {};
  if (VTERM_COLOR_IS_INDEXED(&colour)) return CellColour::indexed(colour.indexed.idx);
  return CellColour::exact(uint32_t{colour.rgb.red} << 24 | uint32_t{colour.rgb.green} << 16 |
                           uint32_t{colour.rgb.blue} << 8 | 0xff);
}

}  // namespace

struct Terminal::Callbacks {
  template <typename Work>
  static int guarded(void* user, Work work) {
    Terminal& terminal = *static_cast<Terminal*>(user);
    try {
      if (!terminal.failure_) work(terminal);
    } catch (...) {
      terminal.failure_ = std::current_exception();
    }
    return 1;
  }

  static int putGlyph(VTermGlyphInfo* glyph, VTermPos at, void* user) {
    return guarded(user, [&](Terminal& terminal) { terminal.putGlyph(glyph->chars[0], at.col, at.row); });
  }

  static int erase(VTermRect area, int /*selective*/, void* user) {
    return guarded(user, [&](Terminal& terminal) {
      terminal.erase(area.start_col, area.start_row, area.end_col, area.end_row);
    });
  }

  // Declining leaves it to libvterm, which moves and erases cells instead.
  static int scroll(VTermRect area, int up, int left, void* user) {
    const auto columns = static_cast<int>(static_cast<Terminal*>(user)->size_.columns);
    if (left != 0 || area.start_col != 0 || area.end_col != columns) return 0;
    return guarded(user, [&](Terminal& terminal) { terminal.scrollRows(area.start_row, area.end_row, up); });
  }

  static int move(VTermRect to, VTermRect from, void* user) {
    return guarded(user, [&](Terminal& terminal) {
      terminal.moveCells(from.start_col, from.start_row, to.start_col, to.start_row,
                         to.end_col - to.start_col, to.end_row - to.start_row);
    });
  }

  static int setPen(VTermAttr attribute, VTermValue* value, void* user) {
    Terminal& terminal = *static_cast<Terminal*>(user);
    if (attribute == VTERM_ATTR_FOREGROUND) terminal.pen_.fg = colourOfPen(value->color);
    if (attribute == VTERM_ATTR_BACKGROUND) terminal.pen_.bg = colourOfPen(value->color);
    if (attribute == VTERM_ATTR_BOLD) terminal.setModifiers(kBold, value->boolean != 0);
    if (attribute == VTERM_ATTR_UNDERLINE) terminal.setModifiers(kUnderlined, value->number != 0);
    if (attribute == VTERM_ATTR_ITALIC) terminal.setModifiers(kItalic, value->boolean != 0);
    if (attribute == VTERM_ATTR_BLINK) terminal.setModifiers(kSlowBlink, value->boolean != 0);
    if (attribute == VTERM_ATTR_REVERSE) terminal.setModifiers(kReversed, value->boolean != 0);
    if (attribute == VTERM_ATTR_STRIKE) terminal.setModifiers(kCrossedOut, value->boolean != 0);
    return 1;
  }

  static int resetPen(void* user) {
    static_cast<Terminal*>(user)->pen_ = {};
    return 1;
  }

  static int setProperty(VTermProp property, VTermValue* value, void* user) {
    Terminal& terminal = *static_cast<Terminal*>(user);
    if (property == VTERM_PROP_REVERSE) terminal.reverseVideo_ = value->boolean != 0;
    if (property != VTERM_PROP_ALTSCREEN) return 1;
    terminal.rows_ = value->boolean ? &terminal.screens_.back() : &terminal.screens_.front();
    terminal.usedAlternate_ = terminal.usedAlternate_ || value->boolean;
    return 1;
  }

  static constexpr VTermStateCallbacks kAll{.putglyph = putGlyph,
                                            .scrollrect = scroll,
                                            .moverect = move,
                                            .erase = erase,
                                            .initpen = resetPen,
                                            .setpenattr = setPen,
                                            .settermprop = setProperty};
};

Terminal::Terminal(ScreenSize size, uint64_t mostWork)
    : size_(size),
      workLeft_(mostWork),
      vterm_(vterm_new(static_cast<int>(size.rows), static_cast<int>(size.columns)), vterm_free) {
  vterm_set_utf8(vterm_.get(), 1);
  // Its answers to queries have nowhere to go.
  vterm_output_set_callback(
      vterm_.get(), [](const char*, size_t, void*) {}, nullptr);
  VTermState* const state = vterm_obtain_state(vterm_.get());
  vterm_state_set_callbacks(state, &Callbacks::kAll, this);
  vterm_state_reset(state, 1);
  // Or else restoring a cursor that was never saved would bring back a black pen.
  send(
      "\x1b"
      "7");
}

Terminal::~Terminal() = default;

void Terminal::send(std::string_view bytes) {
  for (size_t sent = 0; sent < bytes.size(); sent += kMostBytesSent) {
    vterm_input_write(vterm_.get(), bytes.data() + sent, std::min(kMostBytesSent, bytes.size() - sent));
    if (failure_) std::rethrow_exception(failure_);
  }
}

void Terminal::print(Symbol symbol) {
  standsFor_ = symbol;
  send(symbol.wide() ? "\u4e00" : "?");
  standsFor_.reset();
}

void Terminal::repeatLastSymbol(uint32_t times) {
  for (; times > 0; --times) print(last_);
}

void Terminal::setModifiers(uint32_t which, bool on) {
  pen_.modifiers = on ? pen_.modifiers | which : pen_.modifiers & ~which;
}

void Terminal::spend(uint64_t work) {
  if (work > workLeft_) fail(ErrorCode::OverLimit, "its sequences redraw the screen too often for its size");
  if (workLeft_ >> 16 != (workLeft_ - work) >> 16) checkpoint();
  workLeft_ -= work;
}

Terminal::Row& Terminal::row(int y) {
  const auto index = static_cast<size_t>(y);
  if (index >= rows_->size()) {
    spend(index - rows_->size());
    rows_->resize(index + 1);
  }
  return (*rows_)[index];
}

void Terminal::widen(Row& row, size_t columns) {
  if (columns <= row.cells.size()) return;
  spend(columns - row.cells.size());
  heldCells_ += columns - row.cells.size();
  if (heldCells_ > 2 * kMostGridCells)
    fail(ErrorCode::OverLimit, "the screen is over the limit of {} cells", kMostGridCells);
  row.cells.resize(columns, {.bg = row.restBg});
}

void Terminal::putGlyph(char32_t character, int x, int y) {
  spend(4);
  last_ = standsFor_.value_or(Symbol::of(character));
  const auto column = static_cast<size_t>(x);
  if (column + last_.columns() > size_.columns) return;
  Row& line = row(y);
  widen(line, column + last_.columns());
  splitWideSymbol(line.cells, column);
  line.cells[column] = pen_.showing(last_);
  if (last_.wide()) line.cells[column + 1] = {};
}

void Terminal::erase(int left, int top, int right, int bottom) {
  if (left >= right || top >= bottom) return;
  spend(static_cast<uint64_t>(bottom - top));
  if (pen_.bg.isReset()) bottom = std::min(bottom, static_cast<int>(rows_->size()));
  const auto first = static_cast<size_t>(left);
  for (int y = top; y < bottom; ++y) {
    Row& line = row(y);
    splitWideSymbol(line.cells, first);
    if (right == static_cast<int>(size_.columns)) {
      if (line.restBg != pen_.bg) widen(line, first);
      const size_t kept = std::min(first, line.cells.size());
      heldCells_ -= line.cells.size() - kept;
      line.cells.resize(kept);
      if (kept == 0) line.cells.shrink_to_fit();
      line.restBg = pen_.bg;
      continue;
    }
    if (line.restBg != pen_.bg) widen(line, static_cast<size_t>(right));
    spend(static_cast<uint64_t>(right - left));
    for (size_t x = first; x < std::min(static_cast<size_t>(right), line.cells.size()); ++x)
      line.cells[x] = {.bg = pen_.bg};
  }
}

void Terminal::scrollRows(int top, int bottom, int up) {
  const int count = std::min(std::abs(up), bottom - top);
  const int leaving = up > 0 ? top : bottom - count;
  erase(0, leaving, static_cast<int>(size_.columns), leaving + count);
  row(bottom - 1);
  spend(static_cast<uint64_t>(bottom - top));
  std::rotate(rows_->begin() + top, rows_->begin() + (up > 0 ? top + count : leaving),
              rows_->begin() + bottom);
  scrolledOff_ = scrolledOff_ || (up > 0 && top == 0 && bottom == static_cast<int>(size_.rows));
}

void Terminal::moveCells(int fromX, int fromY, int toX, int toY, int columns, int rows) {
  std::vector<Cell> moved;
  for (int step = 0; step < rows; ++step) {
    const int y = toY > fromY ? rows - 1 - step : step;
    const Row& source = row(fromY + y);
    Row& target = row(toY + y);
    // Past what both rows hold, erased cells only replace their like.
    const int held =
        std::max(static_cast<int>(source.cells.size()) - fromX, static_cast<int>(target.cells.size()) - toX);
    const int count = source.restBg == target.restBg ? std::min(columns, held) : columns;
    spend(1 + static_cast<uint64_t>(std::max(count, 0)));
    if (count <= 0) continue;
    moved.assign(static_cast<size_t>(count), {.bg = source.restBg});
    const int present = std::min(count, static_cast<int>(source.cells.size()) - fromX);
    if (present > 0) std::copy_n(source.cells.begin() + fromX, present, moved.begin());
    widen(target, static_cast<size_t>(toX) + moved.size());
    std::ranges::copy(moved, target.cells.begin() + toX);
  }
}

uint32_t Terminal::cursorRow() const {
  VTermPos cursor{};
  vterm_state_get_cursorpos(vterm_obtain_state(vterm_.get()), &cursor);
  return static_cast<uint32_t>(cursor.row);
}

ScreenSize Terminal::usedSize() const {
  ScreenSize used;
  for (uint32_t y = 0; y < rows_->size(); ++y) {
    const auto columns = static_cast<uint32_t>((*rows_)[y].cells.size());
    if (columns > 0) used = {std::max(used.columns, columns), y + 1};
  }
  return used;
}

CellGrid Terminal::picture(ScreenSize size) const {
  CellGrid grid(size.columns, size.rows);
  for (uint32_t y = 0; y < std::min<size_t>(size.rows, rows_->size()); ++y) {
    const Row& line = (*rows_)[y];
    std::ranges::fill(grid.row(y), Cell{.bg = line.restBg});
    std::copy_n(line.cells.begin(), std::min<size_t>(size.columns, line.cells.size()), grid.row(y).begin());
  }
  for (Cell& cell : grid.cells()) cell.modifiers ^= reverseVideo_ ? kReversed : 0;
  return grid;
}

}  // namespace karat
