#include "kernel/message/json_text.h"

#include <algorithm>
#include <utility>

#include "kernel/base/byte_order_mark.h"
#include "kernel/base/error.h"
#include "kernel/message/field_path.h"

namespace karat {

JsonText::JsonText(std::string bytes, size_t padding) : bytes_(std::move(bytes)) {
  const size_t size = bytes_.size();
  bytes_.append(padding, '\0');
  text_ = {bytes_.data(), size};
  text_ = withoutByteOrderMark(text_);
  if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff")) {
    fail(ErrorCode::BadInput, "the text is UTF-16 or UTF-32, and JSON must be UTF-8; save it as that");
  }
}

std::string JsonText::place(const char* at) const {
  const std::string_view before(text_.data(), at);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto startsCharacter = [](char byte) { return (byte & 0xc0) != 0x80; };
  return fmt::format("line {}, column {}", std::ranges::count(before, '\n') + 1,
                     std::ranges::count_if(line, startsCharacter) + 1);
}

const char* JsonText::skipSpace(const char* at) const {
  return text_.data() + std::min(text_.find_first_not_of(" \t\r\n", at - text_.data()), text_.size());
}

std::string_view JsonText::wordAt(const char* at) const {
  const std::string_view rest(at, end());
  return rest.substr(0, std::max<size_t>(rest.find_first_of(" \t\r\n,:[]{}\""), 1));
}

void JsonText::failExpecting(const char* at, std::string_view expected) const {
  if (at == end()) failAt(at, fmt::format("the text ends early; expected {}", expected));
  failAt(at,
         fmt::format("expected {}, not {}", expected, *at == '"' ? "a string" : quotedExcerpt(wordAt(at))));
}

void JsonText::failAt(const char* at, std::string_view problem) const {
  fail(ErrorCode::BadInput, "{}: {}", place(at), problem);
}

void JsonText::failAtBrokenString() const {
  const char* opening = nullptr;
  for (const char* at = text_.data(); at < end(); ++at) {
    if (*at == '\\') {
      ++at;
    } else if (*at == '"') {
      opening = opening ? nullptr : at;
    } else if (opening && (*at == '\n' || *at == '\r')) {
      failAt(opening, "this string is not closed on its line");
    } else if (opening && static_cast<unsigned char>(*at) < ' ') {
      failAt(at, "a control character in a string must be escaped");
    }
  }
  failAt(opening ? opening : end(), "the text ends early, inside a string");
}

}  // namespace karat
