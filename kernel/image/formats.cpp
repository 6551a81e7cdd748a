#include "kernel/image/formats.h"

#include <strings.h>

#include <utility>

#include "kernel/base/error.h"
#include "kernel/image/png_file.h"

namespace karat {

std::optional<FileFormat> formatOfSignature(std::string_view bytes) {
  using namespace std::string_view_literals;
  static constexpr std::pair<std::string_view, FileFormat> kSignatures[] = {
      {kPngSignature, FileFormat::Png}, {"v/1\x01"sv, FileFormat::Exr}, {"\xff\xd8\xff"sv, FileFormat::Jpeg},
      {"II*\0"sv, FileFormat::Tiff},    {"MM\0*"sv, FileFormat::Tiff},  {"II+\0"sv, FileFormat::Tiff},
      {"MM\0+"sv, FileFormat::Tiff},
  };
  for (const auto& [signature, format] : kSignatures) {
    if (bytes.starts_with(signature)) return format;
  }
  if (bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP")
    return FileFormat::Webp;
  return std::nullopt;
}

void refuseAsPicture(std::string_view bytes, std::string_view formats) {
  if (bytes.empty()) fail(ErrorCode::BadInput, "the file is empty");
  if (bytes.substr(0, 64).find("version https://git-lfs.") != std::string_view::npos) {
    fail(ErrorCode::BadInput, "this is a Git LFS pointer, not the picture; run `git lfs pull`");
  }
  if (bytes.starts_with("\x89PNG")) {
    fail(ErrorCode::BadInput,
         "damaged PNG: its signature is cut short, or its line endings were converted as if it were text");
  }
  fail(ErrorCode::BadInput, "not a {} picture", formats);
}

FileFormat formatOfContent(std::string_view bytes) {
  if (const std::optional<FileFormat> format = formatOfSignature(bytes)) return *format;
  refuseAsPicture(bytes, "PNG, EXR, TIFF, JPEG or WebP");
}

std::optional<FileFormat> formatOfName(const std::filesystem::path& name) {
  static constexpr std::pair<const char*, FileFormat> kExtensions[] = {
      {".png", FileFormat::Png},   {".exr", FileFormat::Exr},  {".tif", FileFormat::Tiff},
      {".tiff", FileFormat::Tiff}, {".jpg", FileFormat::Jpeg}, {".jpeg", FileFormat::Jpeg},
      {".webp", FileFormat::Webp},
  };
  const std::filesystem::path given = name.extension();
  for (const auto& [extension, format] : kExtensions) {
    if (strcasecmp(given.c_str(), extension) == 0) return format;
  }
  return std::nullopt;
}

bool hasImageExtension(const std::filesystem::path& path) { return formatOfName(path).has_value(); }

void requireSizeWithinLimits(const ImageInfo& info) {
  if (info.width == 0 || info.height == 0) {
    fail(ErrorCode::BadInput, "the picture is {}x{}, which has no pixels", info.width, info.height);
  }
  if (uint64_t{info.width} * info.height > kMostImagePixels) {
    fail(ErrorCode::OverLimit, "the picture claims {}x{} pixels, over the limit of one gigapixel", info.width,
         info.height);
  }
  if (info.width > kLongestImageSide || info.height > kLongestImageSide) {
    fail(ErrorCode::OverLimit, "the picture claims {}x{} pixels, over the limit of {} a side", info.width,
         info.height, kLongestImageSide);
  }
}

}  // namespace karat
