#include "kernel/base/printable.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>

namespace karat {
namespace {

bool steersText(utf8proc_int32_t character) {
  // Most text is ASCII, and need not bring the tables into memory.
  if (character >= ' ' && character <= '~') return false;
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

std::string shellWord(std::string_view word) {
  const auto isPlain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           std::string_view("_-./@+,:").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, isPlain)) return std::string(word);
  // Within $'...' the shell turns printable()'s escapes back into the characters.
  const bool needsEscapes = printable(word) != word;
  std::string quoted;
  for (const char c : word) {
    if (c == '\'' && !needsEscapes) {
      quoted += "'\\''";
      continue;
    }
    if (needsEscapes && (c == '\'' || c == '\\')) quoted += '\\';
    quoted += c;
  }
  return fmt::format("{}'{}'", needsEscapes ? "$" : "", printable(quoted));
}

}  // namespace karat
