// Globs over scenes and pictures.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace karat {

struct FoundFile {
  std::filesystem::path path;
  std::string relative;  // to the pattern's last folder without a wildcard
};

// The scenes and pictures that match, sorted. `*`, `?` and `[]` match within a name and in any letter case,
// and `**` any number of folders. Wildcards pass over hidden files, the output of checks, and `avoided`.
std::vector<FoundFile> findFiles(const std::filesystem::path& folder, const std::string& pattern,
                                 const std::filesystem::path& avoided);

}  // namespace karat
