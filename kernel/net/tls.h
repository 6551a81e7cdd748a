// What one end of a TLS connection needs.
#pragma once

#include <string>

namespace karat {

// All as PEM text.
struct TlsMaterial {
  std::string certificate;  // its own, followed by the rest of its chain
  std::string key;
  std::string authorities;  // who may have signed the other end's certificate
};

}  // namespace karat
