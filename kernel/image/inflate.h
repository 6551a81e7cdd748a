// Whole files of gzip or zlib data, through ISA-L.
#pragma once

#include <string>
#include <string_view>

namespace karat {

inline bool isGzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

// More than `mostBytes` is OverLimit, found before any room is taken. Errors start with `subject`: "the
// request".
std::string inflated(std::string_view compressed, size_t mostBytes, std::string_view subject);

}  // namespace karat
