// Where in a message a reader stands, for its errors: "layers[0].items[2].lines.width".
#pragma once

#include <google/protobuf/descriptor.h>

#include <string>
#include <string_view>
#include <vector>

namespace karat {

struct FieldStep {
  const google::protobuf::FieldDescriptor* field = nullptr;
  int index = -1;        // in a repeated field
  std::string_view key;  // in a map
};

// In JSON names, followed by ": ". Empty at the top of a message.
std::string pathPrefix(const std::vector<FieldStep>& path);

// A user's text for an error message: in quotes, with control characters escaped, and cut short if long.
std::string quotedExcerpt(std::string_view text);

// "did you mean ...?" if one of `names` is a likely spelling of `given`, or else a list of them all.
std::string suggestName(std::string_view given, const std::vector<std::string_view>& names);

// Errors in the same words for JSON and binary input.
std::string unknownEnumValue(const google::protobuf::EnumDescriptor& type, std::string_view given);

}  // namespace karat
