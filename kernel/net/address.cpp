#include "kernel/net/address.h"

#include <arpa/inet.h>
#include <strings.h>

#include <charconv>

#include "kernel/base/error.h"

namespace karat {

std::string ListenAddress::text() const { return fmt::format("{}:{}", host, port); }

std::string ListenAddress::fromThisMachine() const {
  return ListenAddress{host == "0.0.0.0" || host == "[::]" ? "127.0.0.1" : host, port}.text();
}

// gRPC would take a missing port as 443, and wrap a large one around.
ListenAddress parseListenAddress(const std::string& text) {
  const size_t colon = text.rfind(':');
  ListenAddress address{text.substr(0, colon)};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + (colon + 1), end, address.port);
  if (colon == std::string::npos || address.host.empty() || error != std::errc{} || stop != end) {
    fail(ErrorCode::BadInput, "cannot listen on \"{}\": give HOST:PORT, as in 127.0.0.1:50051", text);
  }
  // localhost has two addresses, and gRPC is content with either, even if another server holds the other.
  if (strcasecmp(address.host.c_str(), "localhost") == 0) address.host = "127.0.0.1";
  return address;
}

bool isLoopback(std::string_view address) {
  if (const size_t comma = address.find(','); comma != std::string_view::npos) {
    return isLoopback(address.substr(0, comma)) && isLoopback(address.substr(comma + 1));
  }
  if (address.starts_with("ipv4:") || address.starts_with("ipv6:")) address.remove_prefix(5);
  address.remove_prefix(address.rfind('/') + 1);
  const std::string host(address.ends_with(']') ? address : address.substr(0, address.rfind(':')));
  in_addr ipv4{};
  return strcasecmp(host.c_str(), "localhost") == 0 || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &ipv4) == 1 && ntohl(ipv4.s_addr) >> 24 == IN_LOOPBACKNET);
}

}  // namespace karat
