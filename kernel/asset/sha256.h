// The hash by which assets and fonts are known.
#pragma once

#include <string>
#include <string_view>

namespace karat {

// 64 lower-case hexadecimal digits.
std::string sha256Of(std::string_view bytes);

}  // namespace karat
