#include "kernel/net/secret.h"

#include <fmt/format.h>
#include <sys/random.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "kernel/base/byte_order_mark.h"
#include "kernel/base/error.h"
#include "kernel/base/file.h"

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

std::string readCredentialFile(const std::filesystem::path& path) {
  return std::string(withoutByteOrderMark(readFile(path, size_t{16} << 20)));
}

std::string checkedToken(std::string_view text) {
  constexpr const char* kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  if (!std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }))
    fail(ErrorCode::BadInput, "a token may hold only printable ASCII characters");
  return std::string(text);
}

std::vector<std::string> readTokenFile(const std::filesystem::path& path) {
  std::vector<std::string> tokens;
  std::istringstream lines(readCredentialFile(path));
  for (std::string line; std::getline(lines, line);) {
    if (std::string token = checkedToken(line); !token.empty()) tokens.push_back(std::move(token));
  }
  if (tokens.empty()) fail(ErrorCode::BadInput, "{}: holds no token", path.string());
  return tokens;
}

}  // namespace karat
