// `karat init`: a first matrix, scene and CI job.
#pragma once

#include <filesystem>
#include <vector>

namespace karat {

enum class CiSystem { GitHub, GitLab, None };

// Returns the files' paths. If any of them exists already, that is a BadInput error and none is written.
std::vector<std::filesystem::path> writeStarter(const std::filesystem::path& folder, CiSystem ci);

}  // namespace karat
