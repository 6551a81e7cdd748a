// Loads the module for formats other than PNG on first use. Linking OpenImageIO would add 170 ms and 260
// libraries to every start.
#pragma once

#include <memory>
#include <string_view>

#include "kernel/image/module/module.h"

namespace karat {

const ImageModule& imageModule();

// Borrows the bytes.
std::unique_ptr<ImageReader> openWithModule(FileFormat format, std::string_view bytes);

}  // namespace karat
