// A <text> element's tree -> its characters in order, each with its span and the positions that it was given.
#pragma once

#include "kernel/import/svg/translation.h"

namespace karat::svg {

// The <text> itself, a <tspan>, an <a> or a <textPath>.
struct TextSpan {
  const Element* element;
  const TextSpan* parent;
  Style style;
  const TextSpan* path = nullptr;  // the <textPath> that it is, or lies in
  double rise = 0;                 // of its baseline, with its ancestors'
  double opacity = 1;              // likewise
  size_t begin = 0;                // its characters
  size_t end = 0;
};

struct Character {
  int32_t code;
  const TextSpan* span;
  std::optional<double> x;
  std::optional<double> y;
  Point shift;
  double degrees = 0;
};

struct TextContent {
  std::deque<TextSpan> spans;  // each comes after its ancestors
  std::vector<Character> characters;
};

TextContent readTextContent(const Element& text, const Context& context);

}  // namespace karat::svg
