// Grids -> ANSI text. Symbols cannot be control characters, so the only commands in it are the writer's own.
#pragma once

#include <string>
#include <vector>

#include "kernel/cells/grid.h"
#include "kernel/draw/frame.h"

namespace karat {

// Each piece leaves the colours reset, and the cursor at the start of the line under the picture.
class AnsiWriter {
 public:
  // The first frame as lines of text, and each later one of the same size as the cells that have changed.
  std::string write(const CellGrid& grid, const Graphemes& graphemes);

 private:
  // A cell as a terminal shows it. The second column of a wide symbol has no text.
  struct Shown {
    std::string text;
    CellColour fg;
    CellColour bg;
    uint32_t modifiers = 0;

    bool operator==(const Shown&) const = default;
  };

  static std::vector<Shown> shownRow(std::span<const Cell> row, const Graphemes& graphemes);
  static void appendRun(std::span<const Shown> cells, std::string& out);

  std::vector<std::vector<Shown>> screen_;
};

// Two pixels of straight RGBA8 in each cell. The terminal's own background shows where alpha is under half.
CellGrid halfBlocksOf(const FrameView& frame);

}  // namespace karat
