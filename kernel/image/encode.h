// Writing pictures. The bytes do not depend on the number of threads.
#pragma once

#include <filesystem>
#include <string>

#include "kernel/draw/frame.h"
#include "kernel/image/image.h"

namespace karat {

// For RGBA8 frames. An opaque one is stored as RGB.
std::string encodePng(const FrameView& frame, const ImageText& text = {});

// The same PNG with these text chunks in place of any that have the same keywords. Nothing is recompressed.
std::string withPngText(std::string_view png, const ImageText& text);

// In the format that the extension of `name` asks for: PNG, TIFF and WebP without loss, EXR as premultiplied
// linear light, and JPEG over white. Nothing is written to `name`.
std::string encodeImage(const FrameView& frame, const std::filesystem::path& name);

// Fails as encodeImage would on an unknown extension, so that a caller can find out before it renders.
void requireImageExtension(const std::filesystem::path& name);

}  // namespace karat
