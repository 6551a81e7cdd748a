// Reading the styles, spans and borders of one Cells item. Errors start with a field, as in fields.h.
#pragma once

#include <array>

#include "kernel/base/cancellation.h"
#include "kernel/cells/grid.h"
#include "kernel/scene/fields.h"

namespace karat {

class SceneAssets;

// How many cells one item may fill, copy and move in all.
inline constexpr uint64_t kMostCellWork = uint64_t{1} << 28;
inline constexpr double kLargestCellScale = 64;
// Animations that count frames have this many a second.
inline constexpr double kCellFramesPerSecond = 60;

// What a cell's colours look like, as 0xRRGGBBAA.
struct CellInks {
  std::array<uint32_t, 256> indexed;
  uint32_t resetFg;
  uint32_t resetBg;  // as the symbol's colour in a reversed cell

  uint32_t of(CellColour colour, uint32_t reset) const {
    return colour.isExact() ? colour.rgba() : colour.isReset() ? reset : indexed[colour.index()];
  }
};

// What a scene's cells are read with.
struct CellSetting {
  const v1::Scene& scene;
  const Palette& palette;
  SceneAssets& assets;
  const Cancellation& cancellation;
  double time;
};

class CellContext : public CellSetting {
 public:
  CellContext(const v1::Cells& cells, const CellSetting& setting, Graphemes& table);

  Graphemes& graphemes;

  const CellInks& inks() const { return inks_; }
  CellColour colour(std::string_view field, const std::string& text) const;
  Cell styled(Cell cell, const v1::CellStyle& style, const char* field = "style") const;
  // For text that must be one grapheme.
  Symbol symbol(std::string_view field, std::string_view text) const;
  void spend(uint64_t cells);

 private:
  CellInks inks_{};
  uint64_t spent_ = 0;
};

// Runs `read` for one entry of a repeated field.
template <typename Read>
auto underEntry(const char* field, int index, Read read) {
  return under([&] { return fmt::format("{}[{}]", field, index); }, read);
}

// None, one number for both axes, or one for each.
Point readPair(const char* field, const Numbers& numbers, Point fallback, double most);

// For a transition of cells or of pixels.
double progressAt(double time, double progress, double start, double duration);

// floor(time x rate), modulo a period, and safe from a time that falls a hair short of a frame.
uint32_t frameAt(double time, double rate, uint64_t period = uint64_t{1} << 32);

}  // namespace karat
