// Catches, from the header alone, two kinds of file that OpenImageIO must not be given.
#pragma once

#include <string_view>

#include "kernel/image/formats.h"

namespace karat {

// A header that makes no sense passes, for the decoder to report.
void screenHeader(FileFormat format, std::string_view bytes);

}  // namespace karat
