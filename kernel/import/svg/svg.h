// Static SVG, plain or gzipped -> Scene. It opens no file and no URL, so a server may call it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "karat/v1/import.pb.h"

namespace karat::svg {

// .svg or .svgz, in any letter case.
bool hasSvgExtension(const std::filesystem::path& path);

// Whether the bytes begin as XML or as gzip do.
bool looksLikeSvg(std::string_view bytes);

// Errors about a place start with its line.
v1::Scene importSvg(std::string bytes, const v1::ImportOptions& options = {});

}  // namespace karat::svg
