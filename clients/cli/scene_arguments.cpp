#include "clients/cli/scene_arguments.h"

namespace karat::cli {
namespace {

void setScale(const std::string& text, v1::View& view) {
  view.set_scale(parsed<double>(text));
  if (view.scale() <= 0) fail(ErrorCode::BadInput, "it must be over 0");
}

}  // namespace

void SceneArguments::declare(Arguments& arguments) {
  arguments.option("SCENE", "", path_, kSceneFileKinds).required();
  arguments.custom(
      "--size", "WxH", [this](const std::string& text) { parseFitBox(text, view_); },
      "Draw the scene to fit this box, at its own aspect ratio");
  arguments.custom(
      "--scale", "S", [this](const std::string& text) { setScale(text, view_); },
      "Multiply the size, after --size");
  arguments.custom(
      "--time", "SECONDS", [this](const std::string& text) { view_.set_time(parsed<double>(text)); },
      "The moment to draw; a scene without motion is the same at all");
  arguments.custom(
      "--effects", "full|none",
      [this](const std::string& text) { view_.set_effects(parsed<v1::Effects::Policy>(text)); },
      "none draws decorations as crisp, still shapes; the default is the scene's");
  importFlags_.declare(arguments);
}

Rendered SceneArguments::render(const v1::RenderRequest& settings, const SharedOptions& shared) {
  const Owned<v1::Scene>& scene = rendered_.emplace(importOwnedSceneFile(path_, importFlags_.options()));
  Owned<v1::RenderRequest> request;
  *request = settings;
  request->unsafe_arena_set_allocated_scene(scene.get());
  setViewAndLane(*request, shared);
  return sendNamingFile(std::move(request), shared, &Client::render);
}

}  // namespace karat::cli
