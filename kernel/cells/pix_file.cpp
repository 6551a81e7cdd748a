// A .pix is a header, perhaps after some chatter, and then a line of comma-joined numbers for each row.
#include <array>

#include "kernel/base/allowance.h"
#include "kernel/base/error.h"
#include "kernel/cells/cell_files.h"

namespace karat {
namespace {

constexpr uint32_t kBlockPerCell = 255;
constexpr size_t kMostPixWarnings = 8;

// Calls visit(numbers) for each run of comma-joined numbers. Returns whether there is nothing else but
// spaces.
template <typename Visit>
bool forEachRun(std::string_view line, std::vector<uint32_t>& run, Visit visit) {
  bool clean = true;
  while (!line.empty()) {
    run.clear();
    while (const std::optional<uint32_t> number = takeNumber(line)) {
      run.push_back(*number);
      if (!line.starts_with(',')) break;
      line.remove_prefix(1);
    }
    if (!run.empty()) {
      visit(std::span<const uint32_t>(run));
    } else {
      clean = clean && (line[0] == ' ' || line[0] == '\t');
      line.remove_prefix(1);
    }
  }
  return clean;
}

class PixRows {
 public:
  explicit PixRows(uint32_t texture) : texture_(texture) {}

  // Fills as much of the row as the line has cells for, and returns what is wrong with the line, if anything.
  std::string read(std::string_view line, size_t lineNumber, std::span<Cell> row) {
    size_t fields = texture_ == kBlockPerCell ? 3 : 2;
    if (fields == 3) forEachRun(line, run_, [&](auto run) { fields = run.size() >= 4 ? 4 : fields; });
    // A cell of four fields may have three more, which mean nothing.
    const size_t stride = fields == 4 ? 7 : fields;

    size_t count = 0;
    const bool clean = forEachRun(line, run_, [&](std::span<const uint32_t> run) {
      for (size_t first = 0; first + fields <= run.size(); first += stride, ++count) {
        const Cell cell = cellOf(run.subspan(first, fields), lineNumber, count);
        if (count < row.size()) row[count] = cell;
      }
    });
    if (row.empty()) return count > 0 || !clean ? "lies past the last row, and was dropped" : "";
    if (count > row.size()) return fmt::format("has {} cells for a row of {}", count, row.size());
    if (count < row.size())
      return fmt::format("has {} of the row's {} cells{}", count, row.size(),
                         clean ? "" : ", and other text");
    return clean ? "" : "has text that is not a cell";
  }

 private:
  Cell cellOf(std::span<const uint32_t> fields, size_t lineNumber, size_t column) const {
    static constexpr std::array kNames{"index", "foreground", "block", "background"};
    for (size_t i = 0; i < fields.size(); ++i) {
      if (fields[i] <= 255) continue;
      fail(ErrorCode::BadInput, "line {}: the {} of cell {} is out of range; it must be from 0 to 255",
           lineNumber, kNames[i], column + 1);
    }
    return {Symbol::sprite((fields.size() > 2 ? fields[2] : texture_) * kSpritesPerBlock + fields[0]),
            CellColour::indexed(fields[1]),
            fields.size() > 3 ? CellColour::indexed(fields[3]) : CellColour()};
  }

  uint32_t texture_;
  std::vector<uint32_t> run_;
};

}  // namespace

CellPicture readPix(std::string_view bytes) {
  std::string_view text = checkedText(bytes);
  size_t lineNumber = 1;
  for (; !text.starts_with("width"); ++lineNumber) {
    if (text.empty()) fail(ErrorCode::BadInput, "no line is a header such as width=40,height=25,texture=255");
    takeLine(text);
  }
  const SpriteHeader header = readSpriteHeader(takeLine(text), lineNumber, CellFormat::Pix);

  CellPicture picture{CellGrid(header.columns, header.rows)};
  PixRows rows(header.texture);
  size_t damaged = 0;
  uint32_t y = 0;
  for (; !text.empty(); ++y) {
    checkpoint();
    const std::string fault =
        rows.read(takeLine(text), ++lineNumber, y < header.rows ? picture.grid.row(y) : std::span<Cell>());
    if (!fault.empty() && ++damaged <= kMostPixWarnings)
      picture.warnings.push_back(fmt::format("line {}: {}", lineNumber, fault));
  }
  if (damaged > kMostPixWarnings)
    picture.warnings.push_back(fmt::format("{} more lines are damaged", damaged - kMostPixWarnings));
  if (y < header.rows) {
    picture.warnings.push_back(
        fmt::format("line {}: the file ends after {} of {} rows", lineNumber, y, header.rows));
  }
  return picture;
}

}  // namespace karat
