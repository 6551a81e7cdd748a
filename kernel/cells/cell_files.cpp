#include "kernel/cells/cell_files.h"

#include "kernel/base/byte_order_mark.h"
#include "kernel/base/error.h"

namespace karat {

std::string_view takeLine(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::optional<uint32_t> takeNumber(std::string_view& text) {
  std::optional<uint32_t> number;
  for (; !text.empty() && text[0] >= '0' && text[0] <= '9'; text.remove_prefix(1)) {
    const uint64_t longer = uint64_t{10} * number.value_or(0) + static_cast<uint64_t>(text[0] - '0');
    number = static_cast<uint32_t>(std::min<uint64_t>(longer, UINT32_MAX));
  }
  return number;
}

CellFormat guessCellFormat(std::string_view bytes) {
  for (std::string_view rest = withoutByteOrderMark(bytes); !rest.empty();) {
    const std::string_view line = takeLine(rest);
    if (line.find('\x1b') != std::string_view::npos) break;
    if (!line.starts_with("width=") || line.find(",texture=") == std::string_view::npos) continue;
    return line.find(",frame_count=") == std::string_view::npos ? CellFormat::Pix : CellFormat::Ssf;
  }
  return CellFormat::Ansi;
}

SpriteHeader readSpriteHeader(std::string_view line, size_t lineNumber, CellFormat format) {
  constexpr uint32_t kMostSide = 65'535;
  const bool animated = format == CellFormat::Ssf;
  const auto field = [&](std::string_view name, uint32_t least, uint32_t most) {
    const bool named = line.starts_with(name) && line.substr(name.size()).starts_with('=');
    line.remove_prefix(named ? name.size() + 1 : line.size());
    const std::optional<uint32_t> value = takeNumber(line);
    if (!value) {
      fail(ErrorCode::BadInput, "line {}: is not a header such as width=40,height=25,texture=255{}",
           lineNumber, animated ? ",frame_count=12" : "");
    }
    if (*value < least || *value > most)
      fail(ErrorCode::BadInput, "line {}: {} must be from {} to {}", lineNumber, name, least, most);
    if (line.starts_with(',')) line.remove_prefix(1);
    return *value;
  };
  const SpriteHeader header{field("width", 1, kMostSide), field("height", 1, kMostSide),
                            field("texture", 0, animated ? 257 : 255),
                            animated ? field("frame_count", 1, kMostSide) : 1};
  const uint64_t cells = uint64_t{header.columns} * header.rows;
  if (cells > kMostGridCells || cells * header.frames > kMostAnimationCells) {
    fail(ErrorCode::OverLimit, "line {}: {}x{} is over the limit of {} cells in a frame, or {} in all frames",
         lineNumber, header.columns, header.rows, kMostGridCells, kMostAnimationCells);
  }
  return header;
}

}  // namespace karat
