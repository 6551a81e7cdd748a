// An asset's bytes -> upright sRGB pixels. The bytes may come from a stranger, so only PNG, JPEG and WebP are
// read, each by its own decoder, and the content alone says which.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "kernel/draw/frame.h"

namespace karat {

// An image that claims more is refused, as OverLimit, before anything is allocated for it.
inline constexpr uint64_t kMostAssetPixels = 250'000'000;

struct ImageSize {
  uint32_t width = 0;
  uint32_t height = 0;

  // Sides round up.
  ImageSize halved(int times) const { return {((width - 1) >> times) + 1, ((height - 1) >> times) + 1}; }
  bool operator==(const ImageSize&) const = default;
};

using LibraryVersions = std::map<std::string, std::string>;

struct DecodedImage {
  Frame frame;  // straight RGBA8
  LibraryVersions libraries;
};

// Whether the bytes begin as those of a PNG, a JPEG or a WebP do.
bool isAssetImage(std::string_view bytes);

// Upright. It decodes no pixels.
ImageSize measureAssetImage(std::string_view bytes);

// Its size is measureAssetImage(bytes).halved(halvings).
DecodedImage decodeAssetImage(std::string_view bytes, int halvings = 0);

// How often an image can be halved and still be filtered down to `wanted` as well as from its full size.
int harmlessHalvings(ImageSize image, ImageSize wanted);

}  // namespace karat
