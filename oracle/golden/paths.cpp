#include "oracle/golden/paths.h"

#include <google/protobuf/stubs/common.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cctype>
#include <cerrno>

#include "kernel/base/error.h"

namespace karat {

namespace fs = std::filesystem;

std::string_view relativePathProblem(std::string_view path) {
  if (!google::protobuf::internal::IsStructurallyValidUTF8({path.data(), path.size()}))
    return "it is not UTF-8";
  if (std::ranges::any_of(path,
                          [](unsigned char byte) { return byte < ' ' || byte == 0x7f || byte == '\\'; })) {
    return "it holds a control character or a backslash";
  }
  const std::string enclosed = fmt::format("/{}/", path);
  if (enclosed.find("//") != std::string::npos) return "it is empty, or a part of it between slashes is";
  if (enclosed.find("/.") != std::string::npos) return "a part of it starts with a dot";
  return {};
}

std::string caseFolded(std::string path) {
  std::ranges::transform(path, path.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return path;
}

fs::path resolved(const fs::path& path) {
  const fs::path whole = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path));
  return whole.has_filename() ? whole : whole.parent_path();
}

bool isWithin(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

fs::path pathInside(const fs::path& folder, const std::string& relative) {
  if (const std::string_view problem = relativePathProblem(relative); !problem.empty()) {
    fail(ErrorCode::BadInput, "\"{}\" cannot be a file in {}: {}", relative, folder.string(), problem);
  }
  fs::path step = folder;
  for (const fs::path& part : fs::path(relative).parent_path()) {
    std::error_code missing;
    if (fs::is_symlink(step /= part, missing) && !isWithin(resolved(step), resolved(folder))) {
      fail(ErrorCode::BadInput, "{} is a link that leads out of {}", step.string(), folder.string());
    }
  }
  return folder / relative;
}

std::string pathFrom(const fs::path& folder, const fs::path& path) {
  return resolved(path).lexically_relative(resolved(folder)).string();
}

bool isPresent(const fs::path& path) {
  std::error_code error;
  // A path that cannot be looked at counts, so that reading it reports why.
  return fs::symlink_status(path, error).type() != fs::file_type::not_found;
}

void makeFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail(ErrorCode::Fault, "{}: cannot make the folder: {}", folder.string(), error.message());
}

void removeInside(const fs::path& folder, const std::string& relative) {
  const fs::path path = pathInside(folder, relative);
  if (unlink(path.c_str()) != 0 && errno != ENOENT) {
    fail(ErrorCode::Fault, "{}: cannot delete: {}", path.string(), std::generic_category().message(errno));
  }
  fs::path parent = fs::path(relative).parent_path();
  while (!parent.empty() && rmdir((folder / parent).c_str()) == 0) parent = parent.parent_path();
}

std::string fingerprint(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace karat
