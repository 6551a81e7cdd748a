// Editors on Windows start UTF-8 files with three bytes that are no part of the text.
#pragma once

#include <string_view>

namespace karat {

inline std::string_view withoutByteOrderMark(std::string_view bytes) {
  return bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

}  // namespace karat
