#include "kernel/cells/symbols.h"

#include <utf8proc.h>

#include <algorithm>

#include "kernel/base/byte_order_mark.h"
#include "kernel/base/error.h"

namespace karat {
namespace {

constexpr char32_t kEmojiPresentation = 0xfe0f;
// The rest of a longer grapheme, a heap of accents, is left out.
constexpr size_t kMostGraphemeBytes = 128;

const utf8proc_property_t& unicodeFacts(char32_t character) {
  return *utf8proc_get_property(static_cast<utf8proc_int32_t>(character));
}

uint32_t columnsOfCharacter(char32_t character) {
  const utf8proc_property_t& facts = unicodeFacts(character);
  if (facts.category == UTF8PROC_CATEGORY_CO || character - kFirstSprite < kSpriteCount) return 1;
  return facts.boundclass == UTF8PROC_BOUNDCLASS_CONTROL ? 0 : facts.charwidth;
}

// Whether an emoji selector makes a picture of it.
bool takesEmojiForm(char32_t base) {
  return unicodeFacts(base).boundclass == UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC || base == '#' ||
         base == '*' || (base >= '0' && base <= '9');
}

bool isFlagHalf(char32_t character) {
  return unicodeFacts(character).boundclass == UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR;
}

}  // namespace

Symbol Symbol::measured(char32_t character) {
  const uint32_t columns = columnsOfCharacter(character);
  return columns == 0 ? Symbol() : Symbol(character | (columns > 1 ? kWide : 0));
}

std::optional<char32_t> takeCharacter(std::string_view& text) {
  utf8proc_int32_t character = 0;
  const utf8proc_ssize_t length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &character);
  if (length <= 0) return std::nullopt;
  text.remove_prefix(static_cast<size_t>(length));
  return static_cast<char32_t>(character);
}

std::optional<Symbol> Graphemes::take(std::string_view& text) {
  if (text[0] >= ' ' && text[0] < 0x7f && (text.size() == 1 || (text[1] & 0x80) == 0)) {
    const Symbol plain = Symbol::narrow(static_cast<char32_t>(text[0]));
    text.remove_prefix(1);
    return plain;
  }

  const char* const start = text.data();
  const std::optional<char32_t> base = takeCharacter(text);
  if (!base) fail(ErrorCode::BadInput, ": is not UTF-8");
  const auto baseBytes = static_cast<size_t>(text.data() - start);
  size_t keptBytes = baseBytes;
  uint32_t columns = columnsOfCharacter(*base);
  utf8proc_int32_t state = 0;
  for (char32_t previous = *base; !text.empty();) {
    std::string_view rest = text;
    const std::optional<char32_t> next = takeCharacter(rest);
    if (!next || utf8proc_grapheme_break_stateful(static_cast<utf8proc_int32_t>(previous),
                                                  static_cast<utf8proc_int32_t>(*next), &state)) {
      break;
    }
    const bool picture = *next == kEmojiPresentation ? takesEmojiForm(*base) : isFlagHalf(*next);
    columns = picture ? 2 : std::max(columns, columnsOfCharacter(*next));
    previous = *next;
    text = rest;
    if (const auto bytes = static_cast<size_t>(text.data() - start); bytes <= kMostGraphemeBytes)
      keptBytes = bytes;
  }
  if (columns == 0) return std::nullopt;
  if (keptBytes == baseBytes) return Symbol::of(*base);

  const std::string_view grapheme(start, keptBytes);
  if (const auto known = symbols_.find(grapheme); known != symbols_.end()) return known->second;
  const Symbol symbol((kCodePointCount + static_cast<uint32_t>(texts_.size())) |
                      (columns > 1 ? Symbol::kWide : 0));
  symbols_.emplace(texts_.emplace_back(grapheme), symbol);
  return symbol;
}

uint32_t Graphemes::columnsOf(std::string_view text) {
  uint32_t columns = 0;
  forEach(text, [&](Symbol symbol) { columns += symbol.columns(); });
  return columns;
}

std::string Graphemes::text(Symbol symbol) const {
  if (symbol.code() >= kCodePointCount) return texts_[symbol.code() - kCodePointCount];
  utf8proc_uint8_t bytes[4];
  return {bytes, bytes + utf8proc_encode_char(static_cast<utf8proc_int32_t>(symbol.code()), bytes)};
}

std::string_view checkedText(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    if ((rest[0] & 0x80) == 0) {
      rest.remove_prefix(1);
    } else if (!takeCharacter(rest)) {
      fail(ErrorCode::BadInput, "line {}: is not UTF-8; convert the file first, as with iconv",
           1 + std::count(bytes.data(), rest.data(), '\n'));
    }
  }
  return withoutByteOrderMark(bytes);
}

}  // namespace karat
