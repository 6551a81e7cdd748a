// An EXR is a magic number, flags, attributes, a table of where each chunk starts, and the chunks. Adding to
// the attributes only moves the chunks, so a picture keeps its compression, channels and tags.
#include <algorithm>
#include <cstring>

#include "kernel/base/error.h"
#include "kernel/image/encode.h"

namespace karat {
namespace {

class ExrCursor {
 public:
  explicit ExrCursor(std::string_view bytes) : bytes_(bytes) {}

  std::string_view take(size_t count) {
    if (count > bytes_.size() - at_) fail(ErrorCode::BadInput, "damaged EXR: its header is cut short");
    at_ += count;
    return bytes_.substr(at_ - count, count);
  }

  std::string_view name() {
    const std::string_view text = take(bytes_.substr(at_).find('\0'));
    take(1);
    return text;
  }

  template <typename Number>
  Number number() {
    Number value = 0;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  size_t at() const { return at_; }

 private:
  std::string_view bytes_;
  size_t at_ = 0;
};

template <typename Number>
void appendLittleEndian(std::string& bytes, Number value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

std::string withExrText(std::string_view exr, const ImageText& text) {
  constexpr uint32_t kHasParts = 0x1000;
  ExrCursor cursor(exr);
  cursor.take(4);
  const bool hasParts = (cursor.number<uint32_t>() & kHasParts) != 0;
  std::string result(exr.substr(0, cursor.at()));
  for (size_t start = cursor.at(); true; start = cursor.at()) {
    const std::string name(cursor.name());
    if (name.empty()) break;
    cursor.name();
    cursor.take(cursor.number<uint32_t>());
    if (!text.contains(name)) result += exr.substr(start, cursor.at() - start);
  }
  for (const auto& [name, value] : text) {
    result.append(name).append(1, '\0').append("string").append(1, '\0');
    appendLittleEndian(result, static_cast<uint32_t>(value.size()));
    result += value;
  }
  if (hasParts && !cursor.name().empty()) fail(ErrorCode::BadInput, "the EXR holds several parts");
  result.append(hasParts ? 2 : 1, '\0');

  // The table ends where the first chunk begins.
  const uint64_t shift = result.size() - cursor.at();
  for (uint64_t firstChunk = exr.size(); cursor.at() < firstChunk;) {
    const auto offset = cursor.number<uint64_t>();
    if (offset < cursor.at()) fail(ErrorCode::BadInput, "damaged EXR: its table of chunks is incomplete");
    firstChunk = std::min(firstChunk, offset);
    appendLittleEndian(result, offset + shift);
  }
  return result.append(exr.substr(cursor.at()));
}

}  // namespace karat
