#include "kernel/image/png_writer.h"

#include <algorithm>

#include "kernel/base/error.h"
#include "kernel/image/encode.h"

namespace karat {
namespace {

void appendText(std::string& png, const ImageText& text) {
  const auto printable = [](char c) { return c >= ' ' && c <= '~'; };
  for (const auto& [keyword, value] : text) {
    if (keyword.empty() || keyword.size() > 79 || !std::ranges::all_of(keyword, printable) ||
        value.find('\0') != std::string::npos) {
      fail(ErrorCode::BadInput,
           "PNG text needs a keyword of 1 to 79 ASCII characters, and a value without NUL");
    }
    // More tools show tEXt, but it is Latin-1. The zeros of iTXt say: not compressed, no language.
    const bool ascii = std::ranges::all_of(value, printable);
    std::string data = keyword;
    appendPngChunk(png, {ascii ? "tEXt" : "iTXt", data.append(ascii ? 1 : 5, '\0').append(value)});
  }
}

}  // namespace

PngBand packPngBand(std::span<const uint8_t> filteredRows, const Deflated& deflated) {
  PngBand band{Buffer<char>(kPngChunkFraming + deflated.size), Adler32::of(filteredRows)};
  writePngChunk(band.chunk.data(), {"IDAT", deflated.bytes()});
  return band;
}

std::string assemblePng(const PngLayout& layout, std::span<const PngBand> bands, const ImageText& text) {
  std::string header;
  appendBigEndian(header, layout.width);
  appendBigEndian(header, layout.height);
  header += {static_cast<char>(layout.bitDepth), static_cast<char>(layout.colourType), 0, 0, 0};

  std::string png(kPngSignature);
  appendPngChunk(png, {"IHDR", header});
  if (!layout.palette.empty()) appendPngChunk(png, {"PLTE", layout.palette});
  appendText(png, text);
  appendPngChunk(png, {"IDAT", "\x78\x01"});  // zlib's header

  size_t size = png.size() + 64;
  for (const PngBand& band : bands) size += band.chunk.size();
  png.reserve(size);
  Adler32 checksum;
  for (const PngBand& band : bands) {
    png.append(band.chunk.data(), band.chunk.size());
    checksum.append(band.checksum);
  }
  std::string trailer{3, 0};  // an empty last block
  appendBigEndian(trailer, checksum.value);
  appendPngChunk(png, {"IDAT", trailer});
  appendPngChunk(png, {"IEND", ""});
  return png;
}

std::string withPngText(std::string_view png, const ImageText& text) {
  std::string result(kPngSignature);
  result.reserve(png.size() + 256);
  for (const PngChunk& chunk : splitPng(png)) {
    const bool isText = chunk.type == "tEXt" || chunk.type == "iTXt" || chunk.type == "zTXt";
    if (isText && text.contains(std::string(chunk.data.substr(0, chunk.data.find('\0'))))) continue;
    appendPngChunk(result, chunk);
    if (chunk.type == "IHDR") appendText(result, text);
  }
  return result;
}

}  // namespace karat
