#include "clients/cli/scene_arguments.h"

namespace karat::cli {
namespace {

void setFitBox(const std::string& text, v1::View& view) {
  const size_t cross = text.find_first_of("xX");
  if (cross == std::string::npos) fail(ErrorCode::BadInput, "\"{}\" is not WxH, as in 640x360", text);
  view.set_fit_width(parsed<uint32_t>(text.substr(0, cross)));
  view.set_fit_height(parsed<uint32_t>(text.substr(cross + 1)));
  if (view.fit_width() == 0 || view.fit_height() == 0)
    fail(ErrorCode::BadInput, "each side must be at least 1");
}

void setScale(const std::string& text, v1::View& view) {
  view.set_scale(parsed<double>(text));
  if (view.scale() <= 0) fail(ErrorCode::BadInput, "it must be over 0");
}

}  // namespace

void SceneArguments::declare(Arguments& arguments) {
  arguments.option("SCENE", "", path_, kSceneFileKinds).required();
  arguments.custom(
      "--size", "WxH", [this](const std::string& text) { setFitBox(text, view_); },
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

}  // namespace karat::cli
