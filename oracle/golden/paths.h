// Names and paths that may come from anyone, and must stay inside the folder that they are meant for.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace karat {

// Why this cannot be a path inside a folder, on every system that a repository is checked out on. Empty if
// it can.
std::string_view relativePathProblem(std::string_view path);

// On macOS and Windows, paths that are equal in this form are one file.
std::string caseFolded(std::string path);

// Absolute, with links followed as far as the path exists, and without a trailing slash.
std::filesystem::path resolved(const std::filesystem::path& path);

// Both are resolved(). A folder is within itself.
bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

// folder / relative, or a BadInput error if its parent lies outside the folder, by ".." or by a link.
std::filesystem::path pathInside(const std::filesystem::path& folder, const std::string& relative);

// The way from a folder to a path.
std::string pathFrom(const std::filesystem::path& folder, const std::filesystem::path& path);

// Also true of a link that leads nowhere.
bool isPresent(const std::filesystem::path& path);

// With its parents.
void makeFolder(const std::filesystem::path& folder);

// Deletes a file, and the folders below `folder` that this leaves empty.
void removeInside(const std::filesystem::path& folder, const std::string& relative);

// 32 hexadecimal digits that tell whether bytes have changed.
std::string fingerprint(std::string_view bytes);

}  // namespace karat
