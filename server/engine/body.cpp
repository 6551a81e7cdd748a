#include "server/engine/body.h"

#include "kernel/image/inflate.h"

namespace karat {

bool isCompressed(std::string_view body) {
  // zlib's second byte makes its header a multiple of 31.
  const bool zlib = body.size() >= 2 && body[0] == 0x78 && (0x7800 + static_cast<uint8_t>(body[1])) % 31 == 0;
  return zlib || isGzip(body);
}

std::string inflateBody(std::string_view body, size_t mostBytes) {
  return inflated(body, mostBytes, "the request");
}

}  // namespace karat
