// Pictures made of cells: RustPixel's .pix and .ssf, and ANSI text. Errors and warnings start with a line
// or a frame.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernel/cells/grid.h"

namespace karat {

enum class CellFormat { Pix, Ssf, Ansi };

// For bytes that come without a name.
CellFormat guessCellFormat(std::string_view bytes);

struct CellPicture {
  CellGrid grid;
  std::vector<std::string> warnings;
};

// The first line of a .pix or a .ssf.
struct SpriteHeader {
  uint32_t columns = 0;
  uint32_t rows = 0;
  uint32_t texture = 0;
  uint32_t frames = 1;
};
SpriteHeader readSpriteHeader(std::string_view line, size_t lineNumber, CellFormat format);

// These remove what they return from the front of `text`. A number saturates, far above any limit.
std::string_view takeLine(std::string_view& text);
std::optional<uint32_t> takeNumber(std::string_view& text);

CellPicture readPix(std::string_view bytes);

// A side of 0 is left to the content.
struct ScreenSize {
  uint32_t columns = 0;
  uint32_t rows = 0;
};

inline constexpr uint32_t kMostTerminalColumns = 4096;
inline constexpr uint32_t kMostTerminalRows = 65'535;

// What a terminal shows after it has been sent the bytes, but for a final line break.
CellPicture readAnsi(std::string_view bytes, ScreenSize size, Graphemes& graphemes);

// A .ssf stores none.
inline constexpr double kDefaultFrameRate = 30;
// For all the frames of an animation together.
inline constexpr uint64_t kMostAnimationCells = uint64_t{1} << 26;

// Borrows the bytes, and inflates only the frames that are asked for.
class SsfFile {
 public:
  explicit SsfFile(std::string_view bytes);

  const SpriteHeader& header() const { return header_; }
  // Whether its cells are text, as opposed to sprite symbols.
  bool holdsText() const { return header_.texture > 255; }
  CellGrid frame(uint32_t index, Graphemes& graphemes) const;

 private:
  SpriteHeader header_;
  std::vector<std::string_view> frames_;
};

}  // namespace karat
