// The client's half of assets: file names become bytes before a scene is drawn or sent.
#include <map>

#include "karat/v1/scene.pb.h"
#include "kernel/base/error.h"
#include "kernel/base/file.h"
#include "kernel/message/json_strings.h"
#include "kernel/message/read.h"
#include "kernel/message/write.h"

namespace karat {
namespace {

namespace fs = std::filesystem;

std::string readAssetFile(const fs::path& folder, const std::string& name) {
  if (name.empty() || name.find('\0') != std::string::npos) fail(ErrorCode::BadInput, "is not a file's name");
  if (name.find("://") != std::string::npos || name.starts_with("data:")) {
    fail(ErrorCode::BadInput, "Karat fetches no URL; save the file beside the scene, or give its data");
  }
  const fs::path file = folder / name;
  // A pipe or a device might never end.
  if (std::error_code missing; fs::is_other(file, missing)) {
    fail(ErrorCode::BadInput, "{}: is not a plain file", file.string());
  }
  return readFile(file);
}

// A symbol map names its layers. Those that exist become assets too; drawing makes do without the rest.
void addAtlasLayers(const std::string& name, std::string_view map, const fs::path& folder,
                    std::map<std::string, std::string>& layers) {
  constexpr size_t kMostLayerFiles = 256;
  const std::vector<std::string> files = stringsInJson(map, "layer_files");
  if (files.size() > kMostLayerFiles) return;
  for (const std::string& file : files) {
    if (std::error_code missing; fs::exists(folder / file, missing))
      layers[fmt::format("{}/{}", name, file)] = readAssetFile(folder, file);
  }
}

}  // namespace

void readAssetFiles(v1::Scene& scene, const fs::path& sceneFile) {
  // A scene that is piped in has no folder but the working one.
  const fs::path parent = sceneFile.parent_path();
  const fs::path folder = parent == "/dev" || parent == "/dev/fd" || parent == "/proc/self/fd" ? "" : parent;

  // In order of name, so that the first error is always the same one.
  std::map<std::string_view, v1::Asset*> named;
  for (auto& [name, asset] : *scene.mutable_assets()) {
    if (asset.has_file()) named.emplace(name, &asset);
  }
  std::map<std::string, std::string> layers;
  for (const auto& [name, asset] : named) {
    try {
      const fs::path file = folder / asset->file();
      asset->set_data(readAssetFile(folder, asset->file()));
      if (isMessageFile(file)) addAtlasLayers(std::string(name), asset->data(), file.parent_path(), layers);
    } catch (const Error& error) {
      throw error.within(fmt::format("{}: assets[{}].file", sceneFile.string(), jsonString(name)));
    }
  }
  for (auto& [name, bytes] : layers) {
    if (!scene.assets().contains(name)) (*scene.mutable_assets())[name].set_data(std::move(bytes));
  }
}

}  // namespace karat
