// Values that users type: in flags, variables and query strings.
#pragma once

#include <google/protobuf/generated_enum_reflection.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace karat {

namespace v1 {
class View;
}

// Only ASCII letters change.
std::string lowerCased(std::string text);

// Each takes the whole text or throws a BadInput error. Numbers are decimal and finite.
void parseValue(const std::string& text, std::string& value);
void parseValue(const std::string& text, std::filesystem::path& value);
void parseValue(const std::string& text, uint32_t& value);
void parseValue(const std::string& text, double& value);
int parseEnumName(const std::string& text, const google::protobuf::EnumDescriptor& type);
// "640x360".
void parseFitBox(const std::string& text, v1::View& view);

// One of the API's enums, by name in any letter case.
template <typename Enum>
requires std::is_enum_v<Enum>
void parseValue(const std::string& text, Enum& value) {
  value = static_cast<Enum>(parseEnumName(text, *google::protobuf::GetEnumDescriptor<Enum>()));
}

template <typename T>
void parseValue(const std::string& text, std::optional<T>& value) {
  parseValue(text, value.emplace());
}

template <typename T>
T parsed(const std::string& text) {
  T value{};
  parseValue(text, value);
  return value;
}

}  // namespace karat
