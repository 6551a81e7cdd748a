#include "kernel/image/png_writer.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>

#include "kernel/base/error.h"
#include "kernel/image/encode.h"

namespace karat {
namespace {

// Adler-32 is a sum of bytes and a sum of those sums, so a band's pair can be shifted to follow another's.
uint32_t checksumAfter(uint32_t earlier, const PngBand& band) {
  constexpr uint64_t kModulus = 65521;
  const uint64_t carried = (earlier & 0xffff) + kModulus - 1;
  const uint64_t sum = (carried + (band.checksum & 0xffff)) % kModulus;
  const uint64_t sumOfSums =
      ((earlier >> 16) + (band.checksum >> 16) + band.filteredBytes * carried) % kModulus;
  return static_cast<uint32_t>(sumOfSums << 16 | sum);
}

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

PngBand compressPngBand(std::span<const uint8_t> filteredRows) {
  Buffer<isal_zstream> state(1);
  Buffer<uint8_t> workspace(ISAL_DEF_LVL1_DEFAULT);
  // Incompressible data is stored, at 5 bytes for each block of 64 kB.
  Buffer<uint8_t> compressed(filteredRows.size() + filteredRows.size() / 1024 + 1024);

  isal_zstream& stream = state[0];
  isal_deflate_stateless_init(&stream);
  stream.level = 1;
  stream.level_buf = workspace.data();
  stream.level_buf_size = workspace.size();
  stream.flush = FULL_FLUSH;  // ends on a byte, without ending the stream
  stream.next_in = const_cast<uint8_t*>(filteredRows.data());
  stream.avail_in = filteredRows.size();
  stream.next_out = compressed.data();
  stream.avail_out = compressed.size();
  if (const int status = isal_deflate_stateless(&stream); status != COMP_OK) {
    fail(ErrorCode::Fault, "ISA-L could not compress a band of pixels (status {})", status);
  }

  PngBand band{.checksum = isal_adler32(1, filteredRows.data(), filteredRows.size()),
               .filteredBytes = filteredRows.size()};
  band.chunk.reserve(stream.total_out + 12);
  appendPngChunk(band.chunk, {"IDAT", {reinterpret_cast<const char*>(compressed.data()), stream.total_out}});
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
  uint32_t checksum = 1;
  for (const PngBand& band : bands) {
    png += band.chunk;
    checksum = checksumAfter(checksum, band);
  }
  std::string trailer{3, 0};  // an empty last block
  appendBigEndian(trailer, checksum);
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
