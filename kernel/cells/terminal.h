// libvterm's state machine, on rows that hold only as many cells as were written. It moves the cursor, wraps,
// scrolls and keeps the pen. It trusts what it is sent, so only ansi_file.cpp may send to it.
#pragma once

#include <array>
#include <deque>
#include <exception>
#include <memory>
#include <string_view>
#include <vector>

#include "kernel/cells/cell_files.h"

struct VTerm;

namespace karat {

class Terminal {
 public:
  // `mostWork` bounds how many cells and rows it may touch in all.
  Terminal(ScreenSize size, uint64_t mostWork);
  ~Terminal();

  // Printable ASCII, control characters, and whole, well-formed sequences.
  void send(std::string_view bytes);
  // Any symbol. libvterm is sent a stand-in of the same width, since its own Unicode tables are old.
  void print(Symbol symbol);
  void repeatLastSymbol(uint32_t times);
  // For those that libvterm's pen lacks.
  void setModifiers(uint32_t which, bool on);

  uint32_t cursorRow() const;
  // Up to the last cell that holds a symbol.
  ScreenSize usedSize() const;
  bool scrolledOffTheTop() const { return scrolledOff_; }
  bool leftAlternateScreen() const { return usedAlternate_ && rows_ == &screens_[0]; }
  CellGrid picture(ScreenSize size) const;

 private:
  struct Row {
    std::vector<Cell> cells;
    CellColour restBg;  // of the erased cells after those
  };
  struct Callbacks;

  Row& row(int y);
  void widen(Row& row, size_t columns);
  void spend(uint64_t work);
  void putGlyph(char32_t character, int x, int y);
  void erase(int left, int top, int right, int bottom);
  void scrollRows(int top, int bottom, int up);
  void moveCells(int fromX, int fromY, int toX, int toY, int columns, int rows);

  ScreenSize size_;
  uint64_t workLeft_;
  uint64_t heldCells_ = 0;
  std::unique_ptr<VTerm, void (*)(VTerm*)> vterm_;
  std::array<std::deque<Row>, 2> screens_;  // rows past the last are blank
  std::deque<Row>* rows_ = screens_.data();
  Cell pen_;
  std::optional<Symbol> standsFor_;
  Symbol last_;
  bool scrolledOff_ = false;
  bool usedAlternate_ = false;
  bool reverseVideo_ = false;
  std::exception_ptr failure_;  // which cannot be thrown through C
};

}  // namespace karat
