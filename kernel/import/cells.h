// .pix, .ssf and ANSI text -> a scene of one Cells item on black.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "karat/v1/import.pb.h"
#include "kernel/cells/cell_files.h"

namespace karat {

// By the extension, in any letter case. A name without one, such as a pipe's, leaves it to the content, and
// then text must hold an escape sequence.
std::optional<CellFormat> cellFormatOf(const std::filesystem::path& name, std::string_view bytes = {});

// When each frame of a .ssf after the first shows. None for another file, or for one that importing will
// refuse.
std::vector<double> timesOfLaterFrames(const std::filesystem::path& path, const v1::ImportOptions& options);

v1::Scene importCells(CellFormat format, std::string bytes, const v1::ImportOptions& options);

}  // namespace karat
