// Addresses as users write them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace karat {

struct ListenAddress {
  std::string host;  // an IPv6 address keeps its brackets
  uint16_t port = 0;

  std::string text() const;
  // What to connect to: loopback, if the host stands for every address.
  std::string fromThisMachine() const;
};

// HOST:PORT. Anything else is a BadInput error.
ListenAddress parseListenAddress(const std::string& text);

// Whether an address, a gRPC target such as "dns:///localhost:50051", or an HTTP Host names only this
// machine.
bool isLoopback(std::string_view address);

}  // namespace karat
