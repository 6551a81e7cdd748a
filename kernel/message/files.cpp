// Messages as files, in the form that the extension names.
#include <strings.h>

#include "karat/v1/scene.pb.h"
#include "kernel/base/error.h"
#include "kernel/base/file.h"
#include "kernel/message/read.h"
#include "kernel/message/write.h"

namespace karat {
namespace {

bool hasExtension(const std::filesystem::path& path, const char* extension) {
  return strcasecmp(path.extension().c_str(), extension) == 0;
}

void requireMessageFile(const std::filesystem::path& path) {
  if (!isMessageFile(path)) fail(ErrorCode::BadInput, "{}: the name must end in .json or .pb", path.string());
}

}  // namespace

bool isMessageFile(const std::filesystem::path& path) {
  return hasExtension(path, ".json") || hasExtension(path, ".pb");
}

void readMessage(const std::filesystem::path& name, std::string bytes, google::protobuf::Message& message) {
  // Pipes, such as /dev/stdin, have no extension.
  if (name.has_extension()) requireMessageFile(name);
  try {
    if (hasExtension(name, ".pb")) return readBinary(bytes, message);
    readJson(std::move(bytes), message);
  } catch (const Error& error) {
    throw error.within(name.string());
  }
}

void readMessageFile(const std::filesystem::path& path, google::protobuf::Message& message) {
  if (path.has_extension()) requireMessageFile(path);
  readMessage(path, readFile(path), message);
}

v1::Scene loadScene(const std::filesystem::path& path) {
  v1::Scene scene;
  readMessageFile(path, scene);
  readAssetFiles(scene, path);
  return scene;
}

void writeMessageFile(const std::filesystem::path& path, const google::protobuf::Message& message) {
  requireMessageFile(path);
  writeFile(path, hasExtension(path, ".pb") ? toBinary(message) : toJson(message, ZeroValues::Omit));
}

}  // namespace karat
