// Catches the files that OpenImageIO would misread, or must not be given.
#pragma once

#include <string_view>

#include "kernel/image/formats.h"

namespace karat {

// A header that makes no sense passes, for the decoder to report. Returns the most that a C library will
// allocate when the file is opened.
size_t screenHeader(FileFormat format, std::string_view bytes);

// OpenImageIO turns a deflated strip that is corrupt into pixels without a word.
void verifyTiffChecksums(std::string_view bytes);

}  // namespace karat
