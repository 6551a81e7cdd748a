#include "kernel/image/png_inflater.h"

#include <algorithm>

#include "kernel/image/isal.h"
#include "kernel/image/png_file.h"

namespace karat {
namespace {

constexpr size_t kJoinedBytes = size_t{32} << 10;

}  // namespace

PngInflater::PngInflater(std::span<const std::string_view> chunks)
    : unread_(chunks), state_(sizeof(inflate_state)), joined_(kJoinedBytes) {
  KARAT_ISAL(isal_inflate_init)(&state());
  // ISA-L is given the bare deflate stream, since with zlib's wrapper it would compute the checksum itself.
  const uint32_t method = takeByte();
  const uint32_t flags = takeByte();
  constexpr uint32_t kNeedsDictionary = 0x20;
  if ((method & 0x8f) != 8 || (flags & kNeedsDictionary) != 0 || (method << 8 | flags) % 31 != 0) {
    failAsDamagedPng("its compressed data has a corrupt header");
  }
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

// From outside the deflate stream: first the whole bytes that ISA-L has read ahead, then fresh input.
uint8_t PngInflater::takeByte() {
  inflate_state& stream = state();
  if (stream.read_in_length >= 8) {
    const uint64_t ahead = stream.read_in >> stream.read_in_length % 8;
    stream.read_in = ahead >> 8;
    stream.read_in_length = stream.read_in_length / 8 * 8 - 8;
    return static_cast<uint8_t>(ahead);
  }
  while (stream.avail_in == 0) {
    if (!refill()) failAsDamagedPng("its compressed data ends early");
  }
  --stream.avail_in;
  return *stream.next_in++;
}

void PngInflater::verifyChecksum() {
  uint32_t stored = 0;
  for (int byte = 0; byte < 4; ++byte) stored = stored << 8 | takeByte();
  if (stored != checksum_.value) failAsDamagedPng("its compressed data fails its checksum");
}

size_t PngInflater::readSome(uint8_t* out, size_t size) {
  inflate_state& stream = state();
  if (stream.block_state == ISAL_BLOCK_FINISH) return 0;
  stream.next_out = out;
  stream.avail_out = size;
  while (stream.avail_out > 0 && stream.block_state != ISAL_BLOCK_FINISH) {
    const bool hasInput = stream.avail_in > 0 || refill();
    const uint32_t roomBefore = stream.avail_out;
    if (KARAT_ISAL(isal_inflate)(&stream) != ISAL_DECOMP_OK)
      failAsDamagedPng("its compressed data is corrupt");
    if (!hasInput && stream.avail_out == roomBefore && stream.block_state != ISAL_BLOCK_FINISH) {
      failAsDamagedPng("its compressed data ends early");
    }
  }
  size -= stream.avail_out;
  checksum_.append(Adler32::of({out, size}));
  if (stream.block_state == ISAL_BLOCK_FINISH) verifyChecksum();
  return size;
}

void PngInflater::requireEnd() {
  uint8_t surplus = 0;
  if (readSome(&surplus, 1) != 0) failAsDamagedPng("it holds more compressed data than it should");
}

}  // namespace karat
