// A .ssf is a header, a line of the frames' lengths, and then a gzip member for each frame.
#include "kernel/base/byte_order_mark.h"
#include "kernel/base/error.h"
#include "kernel/cells/cell_files.h"
#include "kernel/image/inflate.h"

namespace karat {
namespace {

constexpr uint32_t kSpritesWithBlocks = 255;
constexpr uint32_t kCharacterRecords = 256;
constexpr uint32_t kAnsiFrames = 257;

[[noreturn]] void refuseSurplus(const SpriteHeader& header) {
  fail(ErrorCode::BadInput, "its gzip data expands past the {}x{} cells of a frame", header.columns,
       header.rows);
}

size_t mostFrameBytes(const SpriteHeader& header) {
  const size_t cells = size_t{header.columns} * header.rows;
  // Text may give each cell colours of its own, and reach a little beyond the frame.
  if (header.texture == kAnsiFrames) return 64 * cells + (size_t{64} << 10);
  return cells * (header.texture == kCharacterRecords ? 6 : header.texture == kSpritesWithBlocks ? 3 : 2);
}

std::string inflateFrame(std::string_view member, const SpriteHeader& header) {
  try {
    return inflated(member, mostFrameBytes(header), "it");
  } catch (const Error& error) {
    if (error.code() == ErrorCode::OverLimit) refuseSurplus(header);
    if (error.code() != ErrorCode::BadInput) throw;
    fail(ErrorCode::BadInput, "its gzip data is damaged, or its length on line 2 is wrong");
  }
}

uint32_t takeByte(std::string_view& bytes) {
  const auto byte = static_cast<uint8_t>(bytes[0]);
  bytes.remove_prefix(1);
  return byte;
}

void readSpriteRecords(std::string_view bytes, uint32_t texture, CellGrid& grid) {
  const bool withBlocks = texture == kSpritesWithBlocks;
  for (Cell& cell : grid.cells().first(bytes.size() / (withBlocks ? 3 : 2))) {
    const uint32_t index = takeByte(bytes);
    cell.fg = CellColour::indexed(takeByte(bytes));
    cell.symbol = Symbol::sprite((withBlocks ? takeByte(bytes) : texture) * kSpritesPerBlock + index);
  }
}

void readCharacterRecords(std::string_view bytes, const SpriteHeader& header, CellGrid& grid) {
  for (size_t i = 0; !bytes.empty(); ++i) {
    if (i == grid.cells().size()) refuseSurplus(header);
    if (bytes.size() < 3) fail(ErrorCode::BadInput, "cell {} is cut short", i + 1);
    Cell& cell = grid.cells()[i];
    cell.fg = CellColour::indexed(takeByte(bytes));
    cell.bg = CellColour::indexed(takeByte(bytes));
    const std::optional<char32_t> character = takeCharacter(bytes);
    if (!character) fail(ErrorCode::BadInput, "the character of cell {} is not UTF-8", i + 1);
    cell.symbol = Symbol::of(*character);
  }
}

}  // namespace

SsfFile::SsfFile(std::string_view bytes) {
  bytes = withoutByteOrderMark(bytes);
  header_ = readSpriteHeader(takeLine(bytes), 1, CellFormat::Ssf);
  std::string_view lengths = takeLine(bytes);
  while (frames_.size() < header_.frames) {
    const std::optional<uint32_t> length = takeNumber(lengths);
    if (!length || !lengths.starts_with(',')) {
      fail(ErrorCode::BadInput, "line 2: has {} of the {} frame lengths; a comma must follow each",
           frames_.size(), header_.frames);
    }
    lengths.remove_prefix(1);
    if (*length > bytes.size()) {
      fail(ErrorCode::BadInput, "line 2: the length of frame {} runs past the end of the file",
           frames_.size());
    }
    frames_.push_back(bytes.substr(0, *length));
    bytes.remove_prefix(*length);
  }
}

CellGrid SsfFile::frame(uint32_t index, Graphemes& graphemes) const {
  CellGrid grid(header_.columns, header_.rows);
  try {
    const std::string bytes = inflateFrame(frames_.at(index), header_);
    if (header_.texture == kAnsiFrames) {
      grid.paste(readAnsi(bytes, {}, graphemes).grid, 0, 0);
    } else if (header_.texture == kCharacterRecords) {
      readCharacterRecords(bytes, header_, grid);
    } else {
      readSpriteRecords(bytes, header_.texture, grid);
    }
  } catch (const Error& error) {
    throw error.within(fmt::format("frame {}", index));
  }
  return grid;
}

}  // namespace karat
