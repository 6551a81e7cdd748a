#include "kernel/base/printable.h"

#include <fmt/core.h>
#include <utf8proc.h>

namespace karat {
namespace {

bool steersText(utf8proc_int32_t character) {
  const utf8proc_category_t category = utf8proc_category(character);
  const bool reorders =
      (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
  return reorders || category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(bytes, std::ssize(text), &character);
    if (length > 0 && !steersText(character)) {
      safe += text.substr(0, length);
    } else if (length > 1) {
      safe += fmt::format("\\u{:04x}", character);
    } else {
      safe += fmt::format("\\x{:02x}", bytes[0]);
    }
    text.remove_prefix(length > 0 ? length : 1);
  }
  return safe;
}

}  // namespace karat
