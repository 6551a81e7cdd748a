#include "kernel/net/secret.h"

#include <fmt/format.h>
#include <sys/random.h>

#include <array>

#include "kernel/base/error.h"

namespace karat {

std::string newSecret() {
  std::array<uint8_t, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) fail(ErrorCode::Fault, "the system gave no random bytes");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

bool equalsSecret(std::string_view given, std::string_view secret) {
  if (secret.empty()) return false;
  size_t difference = given.size() ^ secret.size();
  for (size_t i = 0; i < given.size(); ++i)
    difference |= static_cast<uint8_t>(given[i] ^ secret[i % secret.size()]);
  return difference == 0;
}

}  // namespace karat
