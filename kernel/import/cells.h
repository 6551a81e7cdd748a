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

v1::Scene importCells(CellFormat format, std::string bytes, const v1::ImportOptions& options);

}  // namespace karat
