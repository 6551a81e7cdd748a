#include "clients/cli/import_flags.h"

#include "kernel/import/import.h"
#include "kernel/message/read.h"

namespace karat::cli {
namespace {

template <typename T>
Arguments::Setter positiveSetter(v1::ImportOptions& options, void (v1::ImportOptions::*set)(T)) {
  return [&options, set](const std::string& text) {
    const T value = parsed<T>(text);
    if (value <= 0) fail(ErrorCode::BadInput, "it must be over 0");
    (options.*set)(value);
  };
}

void addFontFlag(const std::string& text, v1::ImportOptions& options) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos)
    fail(ErrorCode::BadInput, "\"{}\" is not FAMILY=FILE, as in Inter=Inter.ttf", text);
  (*options.mutable_fonts())[text.substr(0, equals)].set_file(text.substr(equals + 1));
}

void addAtlasFlag(const std::string& file, v1::ImportOptions& options) {
  v1::Atlas& atlas = *options.mutable_atlas();
  std::string name = "atlas";
  if (isMessageFile(file)) {
    if (!atlas.map().empty()) fail(ErrorCode::BadInput, "there can be only one symbol map");
    atlas.set_map(name);
  } else {
    name = fmt::format("sheet {}", atlas.sheets_size());
    v1::Atlas::Sheet& sheet = *atlas.add_sheets();
    sheet.set_asset(name);
    sheet.set_block(atlas.sheets_size() - 1);
  }
  (*options.mutable_assets())[name].set_file(file);
}

}  // namespace

void ImportFlags::declare(Arguments& arguments) {
  using Options = v1::ImportOptions;
  arguments.flag("--skip-unsupported", skipUnsupported_,
                 "SVG: draw without the features that Karat lacks, and list them");
  arguments.repeated(
      "--font", "FAMILY=FILE", [this](const std::string& text) { addFontFlag(text, options_); },
      "A font for an SVG or for ANSI text; may be repeated");
  arguments.custom("--columns", "N", positiveSetter(options_, &Options::set_columns),
                   ".pix, .ssf and ANSI text: the screen's width; the default is the content's");
  arguments.custom("--rows", "N", positiveSetter(options_, &Options::set_rows), "And its height");
  arguments.custom("--unit", "PIXELS", positiveSetter(options_, &Options::set_unit),
                   "A cell's width; default 16 for sprites and 8 for text");
  arguments.custom("--frame-rate", "N", positiveSetter(options_, &Options::set_frame_rate),
                   "Frames a second of a .ssf; default 30");
  arguments.repeated(
      "--atlas", "FILE", [this](const std::string& text) { addAtlasFlag(text, options_); },
      "A layered_symbol_map.json, or a sprite sheet; repeated sheets are blocks 0, 1 and so on");
  arguments.option("--atlas-tile", "PIXELS", sheetTile_,
                   "A tile's side in the sheets; the default makes each sheet one block of 16x16");
}

v1::ImportOptions ImportFlags::options() const {
  v1::ImportOptions options = options_;
  options.set_skip_unsupported(skipUnsupported_);
  if (sheetTile_ != 0 && options.atlas().sheets().empty())
    fail(ErrorCode::BadInput, "--atlas-tile: needs an --atlas that is a sprite sheet");
  for (int i = 0; i < options.atlas().sheets_size(); ++i)
    options.mutable_atlas()->mutable_sheets(i)->set_tile(sheetTile_);
  readOptionFiles(options, "the command line");
  return options;
}

}  // namespace karat::cli
