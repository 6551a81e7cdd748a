#include "kernel/import/import.h"

#include "kernel/asset/decode.h"
#include "kernel/base/error.h"
#include "kernel/base/file.h"
#include "kernel/image/image.h"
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

}  // namespace

v1::Scene importScene(const std::filesystem::path& name, std::string bytes) {
  if (isAssetImage(bytes) || hasImageExtension(name)) {
    try {
      return sceneOfPicture(std::move(bytes));
    } catch (const Error& error) {
      throw error.within(name.string());
    }
  }
  if (name.has_extension() && !isMessageFile(name)) {
    fail(ErrorCode::BadInput,
         "{}: is neither a scene, whose name ends in .json or .pb, nor a PNG, JPEG or WebP picture",
         name.string());
  }
  v1::Scene scene;
  readMessage(name, std::move(bytes), scene);
  return scene;
}

v1::Scene importSceneFile(const std::filesystem::path& path) {
  v1::Scene scene = importScene(path, readFile(path));
  readAssetFiles(scene, path);
  return scene;
}

}  // namespace karat
