// A character that no font has is drawn as a box, which is easy to overlook in a picture.
#pragma once

#include <string_view>

#include "karat/v1/provenance.pb.h"

namespace karat::cli {

// One line on standard error, if any glyph was missing. `source` is the scene's file or case.
void warnOfMissingGlyphs(std::string_view source, const v1::Provenance& provenance);

}  // namespace karat::cli
