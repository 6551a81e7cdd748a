// Which font of a list draws a grapheme cluster.
#pragma once

#include <span>

#include "kernel/text/font.h"

namespace karat {

// A font that is opened only once a character needs it. Any thread may call any method.
class ListedFont {
 public:
  enum class Kind {
    Plain,
    Coloured,
    Emoji,  // coloured, and its digits and its wide space are there only to build emoji from
  };

  explicit ListedFont(Kind kind) : kind_(kind) {}
  virtual ~ListedFont() = default;

  Kind kind() const { return kind_; }
  virtual const Font& font() = 0;

 private:
  Kind kind_;
};

using FontList = std::span<ListedFont* const>;
using Characters = std::span<const uint32_t>;

// Such as joiners, variation selectors and direction marks. They need no glyph.
bool isIgnorable(char32_t character);

// Whether Unicode shows it as a picture: by default, or because of a selector, a keycap or a skin tone.
bool isEmoji(Characters cluster);

// The first font that has all of it, colour fonts first for an emoji. Failing that, the first that has its
// base, or the first of all.
ListedFont* chooseFont(FontList fonts, Characters cluster, bool emoji);

}  // namespace karat
