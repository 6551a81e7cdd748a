#include "kernel/import/svg/data_url.h"

#include <google/protobuf/stubs/strutil.h>

#include <charconv>

#include "kernel/import/svg/values.h"

namespace karat::svg {

bool isDataUrl(std::string_view url) { return isKeyword(url.substr(0, 5), "data:"); }

std::optional<std::string> readDataUrl(std::string_view url) {
  const size_t comma = url.find(',');
  if (!isDataUrl(url) || comma == std::string_view::npos) return std::nullopt;
  std::string content = percentDecoded(url.substr(comma + 1));
  if (!lowerCase(trimmed(url.substr(0, comma))).ends_with("base64")) return content;
  std::string bytes;
  if (!google::protobuf::Base64Unescape(content, &bytes)) return std::nullopt;
  return bytes;
}

std::string percentDecoded(std::string_view text) {
  std::string decoded;
  decoded.reserve(text.size());
  for (size_t mark = 0; (mark = text.find('%')) != std::string_view::npos;) {
    const std::string_view digits = text.substr(mark + 1, 2);
    uint8_t byte = 0;
    const bool escape =
        std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() == 2;
    decoded.append(text.substr(0, mark)).push_back(escape ? static_cast<char>(byte) : '%');
    text.remove_prefix(mark + (escape ? 3 : 1));
  }
  return std::move(decoded.append(text));
}

}  // namespace karat::svg
