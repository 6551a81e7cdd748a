// Whether bytes are a whole font of a kind that Karat draws. HarfBuzz reads a table that it cannot trust as
// an empty one, which would give blank text and no error.
#pragma once

#include <string_view>

namespace karat {

// Of a collection, it checks the first font. An error says what is wrong, as in "is not a font".
void checkFontFile(std::string_view bytes);

}  // namespace karat
