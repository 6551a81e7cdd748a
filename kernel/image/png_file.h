// The PNG container: chunks, their checksums, and what the ones before the pixels say.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/image/image.h"

namespace karat {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";

enum class PngColourType : uint8_t { Grey = 0, Rgb = 2, Palette = 3, GreyAlpha = 4, Rgba = 6 };

struct PngChunk {
  std::string_view type;
  std::string_view data;
};

// Borrows from the file's bytes.
struct PngFile {
  std::string_view bytes;
  ImageInfo info;
  uint8_t bitDepth = 0;
  PngColourType colourType = PngColourType::Grey;
  bool interlaced = false;
  bool hasTransparencyChunk = false;
  std::vector<std::string_view> pixelChunks;  // together, one zlib stream
  std::string_view exif;
  std::string icc;  // inflated; empty without an iCCP chunk
};

[[noreturn]] void failAsDamagedPng(std::string_view how);

// Every chunk up to and including IEND, with its checksum verified.
std::vector<PngChunk> splitPng(std::string_view bytes);

PngFile parsePng(std::string_view bytes);

inline constexpr size_t kPngChunkFraming = 12;  // length, type and checksum
void writePngChunk(char* out, const PngChunk& chunk);
void appendPngChunk(std::string& png, const PngChunk& chunk);
void appendBigEndian(std::string& bytes, uint32_t value);

}  // namespace karat
