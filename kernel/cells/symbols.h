// What a cell shows: one grapheme that takes one column or two. No symbol is a control character or has no
// width, so whatever holds symbols can be written to a terminal as it is.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace karat {

inline constexpr uint32_t kCodePointCount = 0x110000;
inline constexpr uint32_t kFirstSprite = 0xf0000;
inline constexpr uint32_t kSpritesPerBlock = 256;
inline constexpr uint32_t kSpriteCount = 256 * kSpritesPerBlock;

class Symbol {
 public:
  constexpr Symbol() = default;
  // For a character that is known to take one column.
  static constexpr Symbol narrow(char32_t character) { return Symbol(character); }
  // `number` is 256 x block + index.
  static constexpr Symbol sprite(uint32_t number) { return Symbol(kFirstSprite + number); }
  // For any Unicode scalar. One without a width gives a space.
  static Symbol of(char32_t character) {
    return character >= ' ' && character < 0x7f ? Symbol(character) : measured(character);
  }

  // A code point, or kCodePointCount plus the number of a longer grapheme.
  constexpr uint32_t code() const { return bits_ & ~kWide; }
  constexpr bool wide() const { return (bits_ & kWide) != 0; }
  constexpr uint32_t columns() const { return wide() ? 2 : 1; }
  constexpr bool isSprite() const { return bits_ - kFirstSprite < kSpriteCount; }
  constexpr uint32_t spriteNumber() const { return bits_ - kFirstSprite; }
  constexpr bool isSpace() const {
    return bits_ == ' ' || *this == sprite(' ') || *this == sprite(kSpritesPerBlock + ' ');
  }

  constexpr bool operator==(const Symbol&) const = default;

 private:
  friend class Graphemes;
  static constexpr uint32_t kWide = uint32_t{1} << 31;

  explicit constexpr Symbol(uint32_t bits) : bits_(bits) {}
  static Symbol measured(char32_t character);

  uint32_t bits_ = ' ';
};

// Numbers the graphemes of several code points. Grids that exchange cells share one.
class Graphemes {
 public:
  // Removes the first grapheme from text that is not empty. Nothing if it has no width. Bytes that are not
  // UTF-8 are a BadInput error.
  std::optional<Symbol> take(std::string_view& text);

  // Calls visit(symbol) for each grapheme that has a width.
  template <typename Visit>
  void forEach(std::string_view text, Visit visit) {
    while (!text.empty()) {
      if (const std::optional<Symbol> symbol = take(text)) visit(*symbol);
    }
  }
  uint32_t columnsOf(std::string_view text);

  std::string text(Symbol symbol) const;
  const std::deque<std::string>& all() const { return texts_; }

 private:
  std::deque<std::string> texts_;
  std::unordered_map<std::string_view, Symbol> symbols_;
};

constexpr bool isScalar(uint32_t value) {
  return value < kCodePointCount && (value < 0xd800 || value > 0xdfff);
}

// Removes the first character from text that is not empty; or nothing, if that is not UTF-8.
std::optional<char32_t> takeCharacter(std::string_view& text);

// For a text file: drops a byte-order mark, and refuses bytes that are not UTF-8 by their line.
std::string_view checkedText(std::string_view bytes);

}  // namespace karat
