// Any input -> Scene: a scene as JSON or binary, or a picture. Errors start with the input's name.
#pragma once

#include <filesystem>
#include <string>

#include "karat/v1/scene.pb.h"

namespace karat {

// A picture is told by its content, and gives a scene of its own upright size. It opens nothing, so a server
// may call it.
v1::Scene importScene(const std::filesystem::path& name, std::string bytes);

// For clients: also reads the files that the scene's assets name.
v1::Scene importSceneFile(const std::filesystem::path& path);

}  // namespace karat
