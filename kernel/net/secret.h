// Making and reading secrets, and checking them without giving them away.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace karat {

// 32 hexadecimal digits from the system's generator.
std::string newSecret();

// The time that this takes depends only on the length of `given`.
bool equalsSecret(std::string_view given, std::string_view secret);

// Without a byte-order mark.
std::string readCredentialFile(const std::filesystem::path& path);

// Without the white space around it, such as the line break of a file. No error quotes it.
std::string checkedToken(std::string_view text);

// One a line, and at least one.
std::vector<std::string> readTokenFile(const std::filesystem::path& path);

}  // namespace karat
