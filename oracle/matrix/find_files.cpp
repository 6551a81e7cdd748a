#include "oracle/matrix/find_files.h"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <span>

#include "kernel/base/error.h"
#include "kernel/image/image.h"
#include "kernel/import/import.h"
#include "oracle/golden/output_folder.h"
#include "oracle/golden/paths.h"

namespace karat {
namespace {

namespace fs = std::filesystem;

class GlobWalk {
 public:
  explicit GlobWalk(const fs::path& avoided) : avoided_(resolved(avoided)) {}

  void walk(const fs::path& folder, const std::string& prefix, std::span<const std::string> parts) {
    const bool anyDepth = parts.front() == "**";
    if (anyDepth) walk(folder, prefix, parts.subspan(1));

    std::error_code error;
    fs::directory_iterator entries(folder.empty() ? "." : folder, error);
    if (error) fail(ErrorCode::BadInput, "{}: cannot read the folder: {}", folder.string(), error.message());
    for (const fs::directory_entry& entry : entries) {
      const std::string name = entry.path().filename().string();
      if (fnmatch(parts.front().c_str(), name.c_str(), FNM_PERIOD | FNM_CASEFOLD) != 0) continue;
      if (!entry.is_directory(error)) {
        if (parts.size() == 1 && (isSceneFile(name) || hasImageExtension(name)))
          found[prefix + name] = folder / name;
      } else if (parts.size() > 1 && mayEnter(entry.path())) {
        entered_.push_back(resolved(folder));
        walk(folder / name, prefix + name + "/", anyDepth ? parts : parts.subspan(1));
        entered_.pop_back();
      }
    }
  }

  std::map<std::string, fs::path> found;

 private:
  bool mayEnter(const fs::path& folder) const {
    const fs::path real = resolved(folder);
    const bool circles = real == resolved(folder.parent_path()) || std::ranges::count(entered_, real) > 0;
    return real != avoided_ && !circles && !isOutputFolder(folder);
  }

  fs::path avoided_;
  std::vector<fs::path> entered_;  // the folders above, since a link can lead back to one
};

}  // namespace

std::vector<FoundFile> findFiles(const fs::path& folder, const std::string& pattern,
                                 const fs::path& avoided) {
  const fs::path whole(pattern);
  fs::path base = folder;
  std::vector<std::string> parts;
  for (const fs::path& part : whole.parent_path()) {
    if (parts.empty() && part.native().find_first_of("*?[") == std::string::npos) {
      base /= part;
    } else if (part != "**" || parts.empty() || parts.back() != "**") {
      parts.push_back(part.string());
    }
  }
  parts.push_back(whole.filename().string());
  if (parts.back() == "**") parts.emplace_back("*");
  if (!base.empty() && !isPresent(base)) return {};

  GlobWalk walk(avoided);
  walk.walk(base, "", parts);
  std::vector<FoundFile> files;
  files.reserve(walk.found.size());
  for (const auto& [relative, path] : walk.found) files.push_back({path, relative});
  return files;
}

}  // namespace karat
