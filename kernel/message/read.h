// Strict reading of Protobuf messages. Whatever Protobuf itself would drop or merge in silence is a BadInput
// error that names the field, as in "layers[0].items[2].lines.width".
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace google::protobuf {
class Message;
}

namespace karat {

namespace v1 {
class Scene;
}

// How deep messages may lie inside one another. It is Protobuf's own limit for the binary form.
inline constexpr int kMostMessageDepth = 100;

// Replaces `message` with ProtoJSON text; an error also gives the line and column. Move the text in to save
// a copy. Google's well-known types have no special form here, since the API uses none.
void readJson(std::string json, google::protobuf::Message& message);

// Replaces `message` with its binary form. Refuses unknown fields and enum numbers, and NaN and infinity.
void readBinary(std::string_view bytes, google::protobuf::Message& message);

// Whether the extension is .json or .pb, in any letter case.
bool isMessageFile(const std::filesystem::path& path);

// JSON or binary, by the extension; a path without one is JSON. Errors start with the path.
void readMessage(const std::filesystem::path& name, std::string bytes, google::protobuf::Message& message);
void readMessageFile(const std::filesystem::path& path, google::protobuf::Message& message);

// Puts the data in place of each asset's file name, which is relative to the file that the scene stands in.
void readAssetFiles(v1::Scene& scene, const std::filesystem::path& sceneFile);
// With its assets' files read.
v1::Scene loadScene(const std::filesystem::path& path);

}  // namespace karat
