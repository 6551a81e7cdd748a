// Writing pictures. The bytes do not depend on the number of threads, nor a PNG's on the processor.
#pragma once

#include <filesystem>
#include <string>

#include "kernel/draw/frame.h"
#include "kernel/image/image.h"

namespace karat {

// For frames of 8 or 16 bits. An opaque one is stored as RGB.
std::string encodePng(const FrameView& frame, const ImageText& text = {});

// The same PNG with these text chunks in place of any that have the same keywords. Nothing is recompressed.
std::string withPngText(std::string_view png, const ImageText& text);

// The same for an EXR of one part, as string attributes. A keyword has at most 31 characters.
std::string withExrText(std::string_view exr, const ImageText& text);

// In the format that the extension of `name` asks for: PNG, TIFF and WebP without loss, EXR as premultiplied
// linear light, and JPEG over white. Only PNG and TIFF take RGBA16, and only EXR takes
// halves and floats, which must be such light already. Nothing is written to `name`.
std::string encodeImage(const FrameView& frame, const std::filesystem::path& name);

// Fails as encodeImage would on an unknown extension, so that a caller can find out before it renders.
void requireImageExtension(const std::filesystem::path& name);

}  // namespace karat
