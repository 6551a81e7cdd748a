#include "kernel/image/png_inflater.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <string>

#include "kernel/image/png_file.h"

namespace karat {
namespace {

constexpr size_t kJoinedBytes = size_t{32} << 10;

// ISA-L checks the method and the header's own checksum, but not the window that it declares.
void requireSmallWindow(std::span<const std::string_view> chunks) {
  const auto first = std::ranges::find_if(chunks, [](std::string_view chunk) { return !chunk.empty(); });
  if (first != chunks.end() && (first->front() & 0x80) != 0)
    failAsDamagedPng("its compressed data is corrupt");
}

}  // namespace

PngInflater::PngInflater(std::span<const std::string_view> chunks)
    : unread_(chunks), state_(sizeof(inflate_state)), joined_(kJoinedBytes) {
  requireSmallWindow(chunks);
  isal_inflate_init(&state());
  state().crc_flag = ISAL_ZLIB;
}

inflate_state& PngInflater::state() { return *reinterpret_cast<inflate_state*>(state_.data()); }

// Each call of isal_inflate copies its 32 kB window, and browsers write chunks of 4 kB, so small ones are
// joined.
bool PngInflater::refill() {
  if (unread_.empty()) return false;
  size_t size = 0;
  for (; !unread_.empty() && size + unread_.front().size() <= kJoinedBytes; unread_ = unread_.subspan(1)) {
    std::ranges::copy(unread_.front(), reinterpret_cast<char*>(joined_.data()) + size);
    size += unread_.front().size();
  }
  state().next_in = joined_.data();
  if (size == 0 && !unread_.empty()) {
    state().next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(unread_.front().data()));
    size = unread_.front().size();
    unread_ = unread_.subspan(1);
  }
  state().avail_in = size;
  return true;
}

size_t PngInflater::readSome(uint8_t* out, size_t size) {
  inflate_state& stream = state();
  stream.next_out = out;
  stream.avail_out = size;
  while (stream.avail_out > 0 && stream.block_state != ISAL_BLOCK_FINISH) {
    const bool hasInput = stream.avail_in > 0 || refill();
    const uint32_t roomBefore = stream.avail_out;
    const int status = isal_inflate(&stream);
    if (status == ISAL_INCORRECT_CHECKSUM) failAsDamagedPng("its compressed data fails its checksum");
    if (status != ISAL_DECOMP_OK) failAsDamagedPng("its compressed data is corrupt");
    if (!hasInput && stream.avail_out == roomBefore && stream.block_state != ISAL_BLOCK_FINISH) {
      failAsDamagedPng("its compressed data ends early");
    }
  }
  return size - stream.avail_out;
}

void PngInflater::requireEnd() {
  uint8_t surplus = 0;
  if (readSome(&surplus, 1) != 0) failAsDamagedPng("it holds more compressed data than it should");
}

}  // namespace karat
