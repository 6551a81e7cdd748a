#include "kernel/import/cells.h"

#include <strings.h>

#include <cmath>
#include <set>
#include <unordered_map>

#include "kernel/base/error.h"
#include "kernel/base/file.h"

namespace karat {
namespace {

constexpr const char* kAnimationAsset = "animation";

// One value for all cells where they agree, and none if that is the default.
template <typename Value, typename Read>
void packColumn(std::span<const Cell> cells, google::protobuf::RepeatedField<Value>& column, Read read) {
  column.Reserve(static_cast<int>(cells.size()));
  for (const Cell& cell : cells) column.AddAlreadyReserved(read(cell));
  if (std::ranges::count(column, column[0]) == column.size())
    column.Truncate(column[0] == read(Cell{}) ? 0 : 1);
}

void packGrid(const CellGrid& grid, const Graphemes& graphemes, v1::PackedCells& packed) {
  std::unordered_map<uint32_t, int32_t> exact;
  const auto colour = [&](CellColour given) {
    if (!given.isExact()) return given.isReset() ? -1 : static_cast<int32_t>(given.index());
    const auto [entry, fresh] = exact.try_emplace(given.rgba(), 256 + packed.rgba_size());
    if (fresh) packed.add_rgba(given.rgba());
    return entry->second;
  };
  packColumn(grid.cells(), *packed.mutable_symbols(), [](const Cell& cell) { return cell.symbol.code(); });
  packColumn(grid.cells(), *packed.mutable_fg(), [&](const Cell& cell) { return colour(cell.fg); });
  packColumn(grid.cells(), *packed.mutable_bg(), [&](const Cell& cell) { return colour(cell.bg); });
  packColumn(grid.cells(), *packed.mutable_modifiers(), [](const Cell& cell) { return cell.modifiers; });
  for (const std::string& text : graphemes.all()) packed.add_graphemes(text);
}

ScreenSize chosenSize(const v1::ImportOptions& options, uint32_t columns, uint32_t rows) {
  const ScreenSize size{options.columns() > 0 ? options.columns() : columns,
                        options.rows() > 0 ? options.rows() : rows};
  requireGridSize(size.columns, size.rows);
  return size;
}

void setBufferSize(v1::CellBuffer& buffer, ScreenSize size) {
  buffer.set_columns(size.columns);
  buffer.set_rows(size.rows);
}

void importStill(CellFormat format, std::string_view bytes, const v1::ImportOptions& options,
                 v1::CellBuffer& buffer, v1::Scene& scene) {
  Graphemes graphemes;
  const CellPicture picture = format == CellFormat::Pix
                                  ? readPix(bytes)
                                  : readAnsi(bytes, {options.columns(), options.rows()}, graphemes);
  const ScreenSize size = chosenSize(options, picture.grid.columns(), picture.grid.rows());
  CellGrid grid(size.columns, size.rows);
  grid.paste(picture.grid, 0, 0);
  setBufferSize(buffer, size);
  packGrid(grid, graphemes, *buffer.mutable_packed());
  for (const std::string& warning : picture.warnings) scene.add_warnings(warning);
}

// Returns whether its cells are text.
bool importAnimation(std::string bytes, const v1::ImportOptions& options, v1::CellBuffer& buffer,
                     v1::Scene& scene) {
  const SsfFile file(bytes);
  // A damaged frame is refused now, and not only at the time when it shows.
  for (uint32_t frame = 0; frame < file.header().frames; ++frame) {
    Graphemes graphemes;
    file.frame(frame, graphemes);
  }
  setBufferSize(buffer, chosenSize(options, file.header().columns, file.header().rows));
  v1::CellBuffer::Picture& picture = *buffer.add_pictures();
  picture.set_asset(kAnimationAsset);
  if (options.has_frame_rate()) picture.set_frame_rate(options.frame_rate());
  (*scene.mutable_assets())[kAnimationAsset].set_data(std::move(bytes));
  return file.holdsText();
}

void addAtlasAndFonts(const v1::ImportOptions& options, v1::Cells& cells, v1::Scene& scene) {
  if (options.has_atlas()) *cells.mutable_atlas() = options.atlas();
  std::set<std::string> families;
  for (const auto& [family, font] : options.fonts()) families.insert(family);
  for (const std::string& family : families) cells.add_fonts(family);
  for (const auto* given : {&options.assets(), &options.fonts()}) {
    for (const auto& entry : *given) {
      if (!scene.mutable_assets()->insert(entry).second)
        fail(ErrorCode::BadInput, "options: \"{}\" cannot name both a font and another asset", entry.first);
    }
  }
}

}  // namespace

std::optional<CellFormat> cellFormatOf(const std::filesystem::path& name, std::string_view bytes) {
  const auto endsIn = [&](const char* extension) {
    return strcasecmp(name.extension().c_str(), extension) == 0;
  };
  if (endsIn(".pix")) return CellFormat::Pix;
  if (endsIn(".ssf")) return CellFormat::Ssf;
  if (endsIn(".ans") || endsIn(".esc") || endsIn(".txt")) return CellFormat::Ansi;
  if (name.has_extension()) return std::nullopt;
  const CellFormat guess = guessCellFormat(bytes);
  return guess != CellFormat::Ansi || bytes.find('\x1b') != std::string_view::npos ? std::optional(guess)
                                                                                   : std::nullopt;
}

std::vector<double> timesOfLaterFrames(const std::filesystem::path& path, const v1::ImportOptions& options) {
  const double rate = options.has_frame_rate() ? options.frame_rate() : kDefaultFrameRate;
  if (cellFormatOf(path) != CellFormat::Ssf || !(rate > 0)) return {};
  try {
    const std::string bytes = readFile(path);
    std::vector<double> times(SsfFile(bytes).header().frames - 1);
    for (size_t i = 0; i < times.size(); ++i) times[i] = static_cast<double>(i + 1) / rate;
    return times;
  } catch (const Error&) {
    return {};
  }
}

v1::Scene importCells(CellFormat format, std::string bytes, const v1::ImportOptions& options) {
  v1::Scene scene;
  v1::CellBuffer buffer;
  bool text = format == CellFormat::Ansi;
  if (format == CellFormat::Ssf) {
    text = importAnimation(std::move(bytes), options, buffer, scene);
  } else {
    importStill(format, bytes, options, buffer, scene);
  }

  constexpr double kLargestImportedUnit = 500;
  const double unit = options.has_unit() ? options.unit() : text ? 8 : 16;
  if (!(unit > 0 && unit <= kLargestImportedUnit))
    fail(ErrorCode::BadInput, "unit: must be more than 0 and at most {} px", kLargestImportedUnit);
  const auto pixels = [&](uint32_t units) {
    return static_cast<uint32_t>(std::max(std::round(units * unit), 1.0));
  };
  scene.set_width(pixels(buffer.columns()));
  scene.set_height(pixels(buffer.rows() * (text ? 2 : 1)));
  scene.set_background("#000000");

  v1::Cells& cells = *scene.add_layers()->add_items()->mutable_cells();
  cells.add_unit(unit);
  addAtlasAndFonts(options, cells, scene);
  if (text) {
    // As in a terminal, where RustPixel's dark grey would be hard to read.
    cells.set_foreground("gray");
    cells.set_background("#000000");
  }
  *(text ? cells.mutable_screen() : cells.add_layers()->add_sprites()->mutable_buffer()) = std::move(buffer);
  return scene;
}

}  // namespace karat
