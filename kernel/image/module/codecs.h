// The module's codecs.
#pragma once

#include "kernel/image/module/module.h"

namespace karat {

std::unique_ptr<ModuleDecoder> openWithOiio(FileFormat format, std::string_view bytes);
std::string encodeWithOiio(FileFormat format, const FrameView& frame);

// OpenImageIO 2.4 has no setting that keeps WebP's alpha straight, so WebP goes directly to libwebp.
std::unique_ptr<ModuleDecoder> openWebp(std::string_view bytes);

}  // namespace karat
