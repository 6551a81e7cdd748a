#include "kernel/image/png_file.h"

#include <libdeflate.h>

#include <algorithm>

#include "kernel/base/error.h"
#include "kernel/image/formats.h"
#include "kernel/image/png_inflater.h"

namespace karat {
namespace {

uint32_t bigEndianAt(std::string_view bytes, size_t offset) {
  uint32_t value = 0;
  for (const char byte : bytes.substr(offset, 4)) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

uint32_t crcOf(std::string_view bytes) { return libdeflate_crc32(0, bytes.data(), bytes.size()); }

void requireLength(const PngChunk& chunk, size_t length) {
  if (chunk.data.size() != length)
    failAsDamagedPng(fmt::format("its {} chunk has the wrong length", chunk.type));
}

void readHeader(const PngChunk& chunk, PngFile& png) {
  if (chunk.type != "IHDR") failAsDamagedPng("it does not begin with an IHDR chunk");
  requireLength(chunk, 13);
  png.info.width = bigEndianAt(chunk.data, 0);
  png.info.height = bigEndianAt(chunk.data, 4);
  requireSizeWithinLimits(png.info);
  png.bitDepth = chunk.data[8];
  png.colourType = static_cast<PngColourType>(chunk.data[9]);
  if (chunk.data[10] != 0 || chunk.data[11] != 0 || (chunk.data[12] & ~1) != 0) {
    failAsDamagedPng("it names an unknown compression, filter or interlace method");
  }
  png.interlaced = chunk.data[12] == 1;
  png.info.format = png.bitDepth == 16 ? PixelFormat::Rgba16 : PixelFormat::Rgba8;
}

// Removes a field and the zero that ends it from the front of `rest`.
std::string_view takeField(std::string_view& rest) {
  const std::string_view field = rest.substr(0, rest.find('\0'));
  rest.remove_prefix(std::min(field.size() + 1, rest.size()));
  return field;
}

void readText(const PngChunk& chunk, ImageText& text) {
  std::string_view rest = chunk.data;
  const std::string keyword(takeField(rest));
  if (chunk.type == "iTXt") {
    const bool uncompressed = rest.size() >= 2 && rest[0] == 0;
    if (!uncompressed) return;
    rest.remove_prefix(2);
    takeField(rest);  // the language
    takeField(rest);  // the keyword in that language
  }
  text[keyword] = rest;
}

std::string readIccChunk(const PngChunk& chunk) {
  constexpr size_t kLargestProfile = size_t{16} << 20;
  std::string_view rest = chunk.data;
  takeField(rest);
  if (!rest.starts_with('\0')) failAsDamagedPng("its ICC profile has an unknown compression method");
  const std::vector<std::string_view> stream{rest.substr(1)};
  Buffer<uint8_t> icc(kLargestProfile);
  PngInflater inflater(stream);
  const size_t size = inflater.readSome(icc.data(), icc.size());
  inflater.requireEnd();
  return {reinterpret_cast<const char*>(icc.data()), size};
}

// The specification ranks the colour chunks: cICP, iCCP, sRGB, then gAMA with cHRM.
ColourProfile readProfile(const std::vector<PngChunk>& chunks, std::string_view icc) {
  const auto find = [&](std::string_view type) {
    const auto found = std::ranges::find(chunks, type, &PngChunk::type);
    return found == chunks.end() ? nullptr : &*found;
  };
  if (const PngChunk* codes = find("cICP")) {
    requireLength(*codes, 4);
    constexpr uint32_t kSrgbCodes = 0x010d0001;
    const uint32_t value = bigEndianAt(codes->data, 0);
    if (value == kSrgbCodes) return {};
    return {.opaqueTag = std::string(codes->data),
            .name = fmt::format("cICP {}/{}/{}/{}", value >> 24, value >> 16 & 255, value >> 8 & 255,
                                value & 255)};
  }
  if (find("iCCP")) return ColourProfile::fromIcc(icc);

  ColourProfile profile;
  if (find("sRGB")) return profile;
  constexpr double kUnit = 100'000;
  if (const PngChunk* gamma = find("gAMA")) {
    requireLength(*gamma, 4);
    // Zero is meaningless, and viewers ignore it.
    if (const uint32_t inverse = bigEndianAt(gamma->data, 0)) profile.gamma = kUnit / inverse;
  }
  if (const PngChunk* primaries = find("cHRM")) {
    requireLength(*primaries, 32);
    for (size_t i = 0; i < 8; ++i) profile.chromaticities[i] = bigEndianAt(primaries->data, 4 * i) / kUnit;
  }
  return profile;
}

}  // namespace

void failAsDamagedPng(std::string_view how) { fail(ErrorCode::BadInput, "damaged PNG: {}", how); }

std::vector<PngChunk> splitPng(std::string_view bytes) {
  if (!bytes.starts_with(kPngSignature)) fail(ErrorCode::BadInput, "not a PNG picture");
  std::vector<PngChunk> chunks;
  for (size_t at = kPngSignature.size(); chunks.empty() || chunks.back().type != "IEND";) {
    const size_t length = bigEndianAt(bytes, at);
    if (bytes.size() - at < length + kPngChunkFraming) failAsDamagedPng("the file is truncated");
    const PngChunk chunk{bytes.substr(at + 4, 4), bytes.substr(at + 8, length)};
    if (!std::ranges::all_of(chunk.type, [](char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; })) {
      failAsDamagedPng(fmt::format("there is no chunk at byte {}", at));
    }
    if (crcOf(bytes.substr(at + 4, 4 + length)) != bigEndianAt(bytes, at + 8 + length)) {
      failAsDamagedPng(fmt::format("the {} chunk at byte {} fails its checksum", chunk.type, at));
    }
    chunks.push_back(chunk);
    at += length + kPngChunkFraming;
  }
  return chunks;
}

PngFile parsePng(std::string_view bytes) {
  const std::vector<PngChunk> chunks = splitPng(bytes);
  PngFile png{.bytes = bytes};
  readHeader(chunks.front(), png);
  for (size_t i = 1; i + 1 < chunks.size(); ++i) {
    const PngChunk& chunk = chunks[i];
    const bool afterPixels = !png.pixelChunks.empty();
    const bool critical = (chunk.type[0] & 32) == 0;
    if (chunk.type == "IDAT") {
      if (afterPixels && chunks[i - 1].type != "IDAT")
        failAsDamagedPng("its IDAT chunks are not consecutive");
      png.pixelChunks.push_back(chunk.data);
    } else if (chunk.type == "fdAT") {
      fail(ErrorCode::BadInput, "this PNG is animated, and Karat reads only single pictures");
    } else if (chunk.type == "tRNS") {
      png.hasTransparencyChunk = true;
    } else if (chunk.type == "eXIf") {
      png.exif = chunk.data;
    } else if (chunk.type == "iCCP") {
      if (png.icc.empty()) png.icc = readIccChunk(chunk);
    } else if (chunk.type == "tEXt" || chunk.type == "iTXt") {
      if (!afterPixels) readText(chunk, png.info.text);
    } else if (critical && (chunk.type != "PLTE" || afterPixels)) {
      failAsDamagedPng(fmt::format("it has an unexpected {} chunk", chunk.type));
    }
  }

  // No deflate stream expands further, so a few bytes cannot make a caller allocate for a huge picture.
  constexpr uint64_t kBestCompression = 1032;
  uint64_t compressed = 0;
  for (const std::string_view data : png.pixelChunks) compressed += data.size();
  if (8 * compressed * kBestCompression < uint64_t{png.info.width} * png.info.height * png.bitDepth) {
    failAsDamagedPng("its pixel data ends early");
  }
  png.info.profile = readProfile(chunks, png.icc);
  return png;
}

void appendBigEndian(std::string& bytes, uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
}

void writePngChunk(char* out, const PngChunk& chunk) {
  std::string numbers;
  appendBigEndian(numbers, chunk.data.size());
  char* const checked = std::copy_n(numbers.data(), 4, out);
  char* const end = std::ranges::copy(chunk.data, std::ranges::copy(chunk.type, checked).out).out;
  appendBigEndian(numbers, crcOf({checked, end}));
  std::copy_n(numbers.data() + 4, 4, end);
}

void appendPngChunk(std::string& png, const PngChunk& chunk) {
  const size_t start = png.size();
  png.resize(start + kPngChunkFraming + chunk.data.size());
  writePngChunk(&png[start], chunk);
}

}  // namespace karat
