// Making secrets, and checking them without giving them away.
#pragma once

#include <string>
#include <string_view>

namespace karat {

// 32 hexadecimal digits from the system's generator.
std::string newSecret();

// The time that this takes depends only on the length of `given`.
bool equalsSecret(std::string_view given, std::string_view secret);

}  // namespace karat
