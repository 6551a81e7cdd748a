// CSS colour strings.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace karat {

// 0xRRGGBBAA with straight alpha, or nothing if the text is no colour.
std::optional<uint32_t> parseCssColour(std::string_view text);

}  // namespace karat
