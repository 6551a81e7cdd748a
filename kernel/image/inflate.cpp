#include "kernel/image/inflate.h"

#include <array>
#include <memory>

#include "kernel/base/allowance.h"
#include "kernel/base/error.h"
#include "kernel/image/isal.h"

namespace karat {
namespace {

struct Inflation {
  inflate_state state;
  std::array<char, size_t{128} << 10> piece;
};

// Calls take(piece) for each piece. False if the data is damaged or cut short.
template <typename Take>
bool inflateInPieces(std::string_view compressed, Inflation& inflation, Take take) {
  inflate_state& state = inflation.state;
  // A gzip file may be several, end to end.
  do {
    KARAT_ISAL(isal_inflate_init)(&state);
    state.crc_flag = isGzip(compressed) ? ISAL_GZIP : ISAL_ZLIB;
    state.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(compressed.data()));
    state.avail_in = static_cast<uint32_t>(compressed.size());
    while (state.block_state != ISAL_BLOCK_FINISH) {
      checkpoint();
      state.next_out = reinterpret_cast<uint8_t*>(inflation.piece.data());
      state.avail_out = static_cast<uint32_t>(inflation.piece.size());
      if (KARAT_ISAL(isal_inflate)(&state) != ISAL_DECOMP_OK ||
          (state.avail_out != 0 && state.block_state != ISAL_BLOCK_FINISH))
        return false;
      take(std::string_view(inflation.piece.data(), inflation.piece.size() - state.avail_out));
    }
    compressed.remove_prefix(compressed.size() - state.avail_in);
  } while (isGzip(compressed));
  return true;
}

}  // namespace

std::string inflated(std::string_view compressed, size_t mostBytes, std::string_view subject) {
  const auto inflation = std::make_unique_for_overwrite<Inflation>();
  // The first pass only measures. A string that grew by doubling would need three times the room.
  size_t total = 0;
  const bool sound = inflateInPieces(compressed, *inflation, [&](std::string_view piece) {
    if ((total += piece.size()) > mostBytes)
      fail(ErrorCode::OverLimit, "{} inflates to more than the limit of {} MiB", subject, mostBytes >> 20);
  });
  if (!sound) fail(ErrorCode::BadInput, "{}'s compressed data is damaged", subject);
  std::string bytes;
  bytes.reserve(total);
  inflateInPieces(compressed, *inflation, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

}  // namespace karat
