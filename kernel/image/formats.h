// The file formats that Karat knows, by content and by extension.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "kernel/image/image.h"

namespace karat {

enum class FileFormat { Png, Exr, Tiff, Jpeg, Webp };

std::optional<FileFormat> formatOfSignature(std::string_view bytes);

// For bytes in none of the `formats` listed. It says what they are instead, if that can be told.
[[noreturn]] void refuseAsPicture(std::string_view bytes, std::string_view formats);

// The signature's format, or that refusal.
FileFormat formatOfContent(std::string_view bytes);

std::optional<FileFormat> formatOfName(const std::filesystem::path& name);

// Every reader calls this on a header before it allocates for the pixels.
void requireSizeWithinLimits(const ImageInfo& info);

}  // namespace karat
