#include "kernel/asset/sha256.h"

// OpenSSL's newer interface loads its providers and configuration first, which takes longer than a thumbnail.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>

namespace karat {

std::string sha256Of(std::string_view bytes) {
  SHA256_CTX state;
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  SHA256_Init(&state);
  SHA256_Update(&state, bytes.data(), bytes.size());
  SHA256_Final(hash.data(), &state);
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

}  // namespace karat
