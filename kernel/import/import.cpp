#include "kernel/import/import.h"

#include "kernel/asset/decode.h"
#include "kernel/base/error.h"
#include "kernel/base/file.h"
#include "kernel/image/image.h"
#include "kernel/import/cells.h"
#include "kernel/import/svg/svg.h"
#include "kernel/message/read.h"

namespace karat {
namespace {

v1::Scene sceneOfPicture(std::string bytes) {
  constexpr const char* kAssetName = "image";
  const ImageSize size = measureAssetImage(bytes);
  v1::Scene scene;
  scene.set_width(size.width);
  scene.set_height(size.height);
  scene.add_layers()->add_items()->mutable_image()->set_asset(kAssetName);
  (*scene.mutable_assets())[kAssetName].set_data(std::move(bytes));
  return scene;
}

// Nothing, and `bytes` as they were, if they are a scene already.
std::optional<v1::Scene> importOtherFormat(const std::filesystem::path& name, std::string& bytes,
                                           const v1::ImportOptions& options) {
  try {
    if (isAssetImage(bytes) || hasImageExtension(name)) return sceneOfPicture(std::move(bytes));
    if (name.has_extension() ? svg::hasSvgExtension(name) : svg::looksLikeSvg(bytes))
      return svg::importSvg(std::move(bytes), options);
    if (const std::optional<CellFormat> format = cellFormatOf(name, bytes))
      return importCells(*format, std::move(bytes), options);
  } catch (const Error& error) {
    throw error.within(name.string());
  }
  if (name.has_extension() && !isMessageFile(name)) {
    fail(ErrorCode::BadInput,
         "{}: is neither a scene, whose name ends in .json or .pb, nor SVG, nor cells (.pix, .ssf, "
         ".ans, .esc or .txt), nor a PNG, JPEG or WebP picture",
         name.string());
  }
  return std::nullopt;
}

}  // namespace

bool isSceneFile(const std::filesystem::path& path) {
  return isMessageFile(path) || svg::hasSvgExtension(path) || cellFormatOf(path);
}

v1::Scene importScene(const std::filesystem::path& name, std::string bytes,
                      const v1::ImportOptions& options) {
  if (std::optional<v1::Scene> made = importOtherFormat(name, bytes, options)) return std::move(*made);
  v1::Scene scene;
  readMessage(name, std::move(bytes), scene);
  return scene;
}

v1::Scene importSceneFile(const std::filesystem::path& path, const v1::ImportOptions& options) {
  v1::Scene scene = importScene(path, readFile(path), options);
  readAssetFiles(scene, path);
  return scene;
}

Owned<v1::Scene> importOwnedScene(const std::filesystem::path& name, std::string bytes,
                                  const v1::ImportOptions& options) {
  if (std::optional<v1::Scene> made = importOtherFormat(name, bytes, options)) return std::move(*made);
  Owned<v1::Scene> scene;
  readMessage(name, std::move(bytes), *scene);
  return scene;
}

Owned<v1::Scene> importOwnedSceneFile(const std::filesystem::path& path, const v1::ImportOptions& options) {
  Owned<v1::Scene> scene = importOwnedScene(path, readFile(path), options);
  readAssetFiles(*scene, path);
  return scene;
}

void readOptionFiles(v1::ImportOptions& options, const std::filesystem::path& holder) {
  for (auto* assets : {options.mutable_fonts(), options.mutable_assets()}) {
    v1::Scene lender;
    lender.mutable_assets()->swap(*assets);
    readAssetFiles(lender, holder);
    lender.mutable_assets()->swap(*assets);
  }
}

}  // namespace karat
