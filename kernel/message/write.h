// Messages as ProtoJSON that people can read: what fits on a line stays on one, and columns are wrapped.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace google::protobuf {
class Message;
}

namespace karat {

// Reports keep zero values, so that scripts need no defaults. Scenes are shorter without them.
enum class ZeroValues { Keep, Omit };

// Ends with a newline. Equal messages give equal text.
std::string toJson(const google::protobuf::Message& message, ZeroValues zeroValues = ZeroValues::Keep);

// Unlike Protobuf's default, equal messages give equal bytes: maps are sorted.
std::string toBinary(const google::protobuf::Message& message);

// In double quotes, with control characters escaped. A byte that is not UTF-8 becomes U+FFFD.
std::string jsonString(std::string_view text);

// JSON without zero values, or binary, by the extension (.json or .pb). The file appears whole or not at all.
void writeMessageFile(const std::filesystem::path& path, const google::protobuf::Message& message);

}  // namespace karat
