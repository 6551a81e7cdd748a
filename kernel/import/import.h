// Any input -> Scene: a scene as JSON or binary, a drawing, or a picture. Errors start with the input's name.
#pragma once

#include <filesystem>
#include <string>

#include "karat/v1/import.pb.h"
#include "kernel/message/owned.h"

namespace karat {

// For help texts.
inline constexpr const char* kSceneFileKinds =
    "A scene, as .json or binary .pb, an SVG drawing, a .pix, .ssf or ANSI text (.ans, .esc, .txt), or a "
    "PNG, JPEG or WebP picture";

// Whether the extension, in any letter case, is that of a scene or of a drawing that becomes one.
bool isSceneFile(const std::filesystem::path& path);

// A picture is told by its content, and gives a scene of its own upright size. It opens nothing, so a server
// may call it.
v1::Scene importScene(const std::filesystem::path& name, std::string bytes,
                      const v1::ImportOptions& options = {});

// For clients: also reads the files that the scene's assets name.
v1::Scene importSceneFile(const std::filesystem::path& path, const v1::ImportOptions& options = {});

// The same two, for a scene that is drawn and then dropped.
Owned<v1::Scene> importOwnedScene(const std::filesystem::path& name, std::string bytes,
                                  const v1::ImportOptions& options);
Owned<v1::Scene> importOwnedSceneFile(const std::filesystem::path& path, const v1::ImportOptions& options);

// For clients: reads the fonts and assets that options name, relative to the file that they stand in.
void readOptionFiles(v1::ImportOptions& options, const std::filesystem::path& holder);

}  // namespace karat
