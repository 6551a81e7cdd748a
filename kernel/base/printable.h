// Users' text, made safe to show.
#pragma once

#include <string>
#include <string_view>

namespace karat {

// Valid UTF-8 that can neither steer a terminal nor start a new line. Control characters, characters that
// reorder text, and bytes that are not UTF-8 become escapes such as \x1b and \u202e.
std::string printable(std::string_view text);

// Printable too, and quoted if need be, so that it is one word when pasted into a shell.
std::string shellWord(std::string_view word);

}  // namespace karat
