// Request bodies that arrive compressed.
#pragma once

#include <string>
#include <string_view>

namespace karat {

// Whether the bytes begin as gzip or zlib data does. No request in Protobuf's binary form or in JSON does.
bool isCompressed(std::string_view body);

// Call it within a ticket's work, which is charged as the result grows. More than `mostBytes` is OverLimit.
std::string inflateBody(std::string_view body, size_t mostBytes);

}  // namespace karat
