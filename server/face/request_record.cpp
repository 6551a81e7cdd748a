#include "server/face/request_record.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "kernel/net/secret.h"

namespace karat {

std::string requestIdFrom(std::string_view offered) {
  const auto isPlain = [](char c) { return c > ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (!offered.empty() && offered.size() <= 128 && std::ranges::all_of(offered, isPlain))
    return std::string(offered);
  static const std::string process = newSecret().substr(0, 12);
  static std::atomic<uint64_t> made = 0;
  return fmt::format("{}-{}", process, ++made);
}

}  // namespace karat
