// What was mended, replaced or left out on the way to a picture, and is easy to overlook in it.
#pragma once

#include <string_view>

#include "karat/v1/provenance.pb.h"

namespace karat::cli {

// On standard error: a line for each warning, and one if any glyph was missing. `source` is the scene's file
// or case.
void printWarnings(std::string_view source, const v1::Provenance& provenance);

// Of several frames, the one with most to warn of speaks for all.
inline void keepMostTelling(v1::Provenance& kept, const v1::Provenance& frame) {
  if (frame.ByteSizeLong() > kept.ByteSizeLong()) kept = frame;
}

}  // namespace karat::cli
