// Commodore 64 screen codes and the Unicode characters that look like them. Sprite block 0 is the set with
// lower-case letters, block 1 the set with graphics, and codes from 128 up are the first 128 inverted.
#pragma once

#include <optional>

#include "kernel/cells/symbols.h"

namespace karat {

struct C64Shape {
  char32_t character;
  bool inverted;
};

// Nothing outside blocks 0 and 1.
std::optional<C64Shape> c64ShapeOf(Symbol sprite);

// The sprite symbol that stands for a character of text in sprite mode, if there is one.
std::optional<Symbol> spriteOfCharacter(char32_t character);

}  // namespace karat
