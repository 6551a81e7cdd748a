// Messages as ProtoJSON that people can read: what fits on a line stays on one, and columns are wrapped.
#pragma once

#include <filesystem>
#include <string>

namespace google::protobuf {
class Message;
}

namespace karat {

// Reports keep zero values, so that scripts need no defaults. Scenes are shorter without them.
enum class ZeroValues { Keep, Omit };

// Ends with a newline. Equal messages give equal text.
std::string toJson(const google::protobuf::Message& message, ZeroValues zeroValues = ZeroValues::Keep);

// JSON without zero values, or binary, by the extension (.json or .pb). The file appears whole or not at all.
void writeMessageFile(const std::filesystem::path& path, const google::protobuf::Message& message);

}  // namespace karat
