#include "kernel/text/font_file.h"

#include <cstdint>
#include <map>

#include "kernel/base/error.h"
#include "kernel/base/printable.h"

namespace karat {
namespace {

constexpr size_t kDirectoryHeaderBytes = 12;
constexpr size_t kTableRecordBytes = 16;

std::string_view partOfFont(std::string_view bytes, size_t offset, size_t size) {
  if (offset + size > bytes.size()) fail(ErrorCode::BadInput, "is damaged: it is cut short");
  return bytes.substr(offset, size);
}

size_t bigEndianAt(std::string_view bytes, size_t offset, size_t size) {
  size_t value = 0;
  for (const char byte : partOfFont(bytes, offset, size)) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

}  // namespace

void checkFontFile(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("wOF")) {
    fail(ErrorCode::BadInput, "is a WOFF file; convert it to TrueType or OpenType");
  }
  const size_t directory = bytes.starts_with("ttcf") ? bigEndianAt(bytes, 12, 4) : 0;
  const std::string_view kind = directory == 0 ? bytes.substr(0, 4) : partOfFont(bytes, directory, 4);
  if (kind != "\0\1\0\0"sv && kind != "OTTO" && kind != "true") {
    fail(ErrorCode::BadInput, "is not a TrueType or OpenType font");
  }

  std::map<std::string_view, std::string_view> tables;
  for (size_t i = 0, count = bigEndianAt(bytes, directory + 4, 2); i < count; ++i) {
    const std::string_view record =
        partOfFont(bytes, directory + kDirectoryHeaderBytes + i * kTableRecordBytes, kTableRecordBytes);
    const std::string_view tag = record.substr(0, 4);
    const size_t offset = bigEndianAt(record, 8, 4);
    const size_t size = bigEndianAt(record, 12, 4);
    if (offset + size > bytes.size()) {
      fail(ErrorCode::BadInput, "is damaged: its {} table runs past its end", printable(tag));
    }
    if (size > 0) tables[tag] = bytes.substr(offset, size);
  }

  for (const char* tag : {"cmap", "head", "hhea", "hmtx", "maxp"}) {
    if (!tables.contains(tag)) fail(ErrorCode::BadInput, "is damaged: it has no {} table", tag);
  }
  constexpr size_t kHeadMagic = 0x5f0f3cf5;
  if (bigEndianAt(tables["head"], 12, 4) != kHeadMagic) {
    fail(ErrorCode::BadInput, "is damaged: its head table is not one");
  }
  const bool pictures = tables.contains("CBDT") || tables.contains("sbix");
  const bool outlines = (tables.contains("glyf") && tables.contains("loca")) || tables.contains("CFF ") ||
                        tables.contains("CFF2");
  if (!pictures && !outlines) fail(ErrorCode::BadInput, "has neither outlines nor PNG glyphs");
  if (!pictures && tables.contains("COLR") && bigEndianAt(tables["COLR"], 0, 2) > 0) {
    fail(ErrorCode::BadInput, "has COLRv1 glyphs; use a COLRv0, CBDT or sbix build of it");
  }
}

}  // namespace karat
