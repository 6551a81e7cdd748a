// Who may use a server. Every face applies the same rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernel/net/address.h"
#include "kernel/net/tls.h"

namespace karat {

inline constexpr const char* kTokenRefusal =
    "a valid bearer token is needed; clients take it from KARAT_TOKEN";

// With both tokens and authorities, a caller needs both.
struct Access {
  std::vector<std::string> tokens;  // any one will do
  TlsMaterial tls;
  bool allowUnauthenticated = false;

  bool authenticates() const { return !tokens.empty() || !tls.authorities.empty(); }

  // Takes the value of an Authorization header, which may be empty.
  bool admits(std::string_view authorization) const;

  // Fails if that would let strangers in without having been told to.
  void requireSafeToListenOn(const ListenAddress& address) const;
};

}  // namespace karat
