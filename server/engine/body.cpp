#include "server/engine/body.h"

#include <google/protobuf/io/gzip_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "kernel/base/allowance.h"
#include "kernel/base/error.h"

namespace karat {

bool isCompressed(std::string_view body) {
  // zlib's second byte makes its header a multiple of 31.
  const bool zlib = body.size() >= 2 && body[0] == 0x78 && (0x7800 + static_cast<uint8_t>(body[1])) % 31 == 0;
  return zlib || body.starts_with("\x1f\x8b");
}

std::string inflateBody(std::string_view body, size_t mostBytes) {
  // The first pass only measures. A string that grew by doubling would need three times the room.
  const auto inflate = [&](std::string* into) {
    google::protobuf::io::ArrayInputStream compressed(body.data(), static_cast<int>(body.size()));
    google::protobuf::io::GzipInputStream stream(&compressed);
    size_t total = 0;
    const void* piece = nullptr;
    for (int size = 0; stream.Next(&piece, &size); checkpoint()) {
      if ((total += static_cast<size_t>(size)) > mostBytes) {
        fail(ErrorCode::OverLimit, "the request inflates to more than this server's limit of {} MiB",
             mostBytes >> 20);
      }
      if (into) into->append(static_cast<const char*>(piece), static_cast<size_t>(size));
    }
    if (stream.ZlibErrorCode() != Z_STREAM_END)
      fail(ErrorCode::BadInput, "the request's compressed data is damaged");
    return total;
  };
  std::string inflated;
  inflated.reserve(inflate(nullptr));
  inflate(&inflated);
  return inflated;
}

}  // namespace karat
