// JSON text as simdjson needs it, and the places in it that simdjson's errors leave unsaid.
#pragma once

#include <string>
#include <string_view>

namespace karat {

class JsonText {
 public:
  // Skips a byte-order mark, and keeps `padding` zero bytes after the end.
  JsonText(std::string bytes, size_t padding);
  JsonText(const JsonText&) = delete;
  JsonText& operator=(const JsonText&) = delete;

  std::string_view view() const { return text_; }
  const char* end() const { return text_.data() + text_.size(); }

  // "line 3, column 14". Both count from 1, and columns are characters.
  std::string place(const char* at) const;
  const char* skipSpace(const char* at) const;
  // The number or bare word that starts here, or else one character.
  std::string_view wordAt(const char* at) const;

  // `expected` is what should have stood there, as in "a value".
  [[noreturn]] void failExpecting(const char* at, std::string_view expected) const;
  [[noreturn]] void failAt(const char* at, std::string_view problem) const;
  // For text with a string that is never closed, or that holds a control character.
  [[noreturn]] void failAtBrokenString() const;

 private:
  std::string bytes_;
  std::string_view text_;
};

}  // namespace karat
