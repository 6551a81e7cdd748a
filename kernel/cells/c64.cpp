#include "kernel/cells/c64.h"

namespace karat {
namespace {

// Codes 0 to 31, and 64 to 127, of block 1. Codes 32 to 63 are ASCII's.
constexpr std::u32string_view kC64Letters = U"@ABCDEFGHIJKLMNOPQRSTUVWXYZ[£]↑←";
constexpr std::u32string_view kC64Graphics =
    U"─♠\U0001fb72\U0001fb78\U0001fb77\U0001fb76\U0001fb7a\U0001fb71"
    U"\U0001fb74╮╰╯\U0001fb7c╲╱\U0001fb7d"
    U"\U0001fb7e●\U0001fb7b♥\U0001fb70╭╳○"
    U"♣\U0001fb75♦┼\U0001fb8c│π◥"
    U" ▌▄▔▁▏▒▕"
    U"\U0001fb8f◤\U0001fb87├▗└┐▂"
    U"┌┴┬┤▎▍\U0001fb88\U0001fb82"
    U"\U0001fb83▃\U0001fb7f▖▝┘▘▚";
static_assert(kC64Letters.size() == 32 && kC64Graphics.size() == 64);

char32_t graphicsSetCharacter(uint32_t code) {
  return code < 32 ? kC64Letters[code] : code < 64 ? code : kC64Graphics[code - 64];
}

char32_t lowerCaseSetCharacter(uint32_t code) {
  if (code >= 1 && code <= 26) return 'a' + code - 1;
  if (code >= 'A' && code <= 'Z') return code;
  switch (code) {
    case 94:
      return U'\U0001fb96';
    case 95:
      return U'\U0001fb98';
    case 105:
      return U'\U0001fb99';
    case 122:
      return U'✓';
    default:
      return graphicsSetCharacter(code);
  }
}

}  // namespace

std::optional<C64Shape> c64ShapeOf(Symbol sprite) {
  const uint32_t number = sprite.spriteNumber();
  if (!sprite.isSprite() || number >= 2 * kSpritesPerBlock) return std::nullopt;
  const uint32_t code = number % 128;
  return C64Shape{number < kSpritesPerBlock ? lowerCaseSetCharacter(code) : graphicsSetCharacter(code),
                  (number & 128) != 0};
}

std::optional<Symbol> spriteOfCharacter(char32_t character) {
  constexpr uint32_t kSecondBlock = kSpritesPerBlock;
  if (character == U'▒') return Symbol::sprite(kSecondBlock + 94);
  if (character == U'∙') return Symbol::sprite(kSecondBlock + 122);
  if (character == U'▇') return Symbol::sprite(kSecondBlock + 209);
  if (character == '_') return Symbol::sprite(2 * kSpritesPerBlock + 30);
  for (const uint32_t code : {73, 74, 75, 85, 93, 109, 110, 112, 125}) {
    if (graphicsSetCharacter(code) == character) return Symbol::sprite(kSecondBlock + code);
  }
  for (uint32_t code = 0; code <= 91; ++code) {
    if (lowerCaseSetCharacter(code) == character) return Symbol::sprite(code);
  }
  return std::nullopt;
}

}  // namespace karat
