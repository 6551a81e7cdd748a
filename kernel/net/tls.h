// What one end of a TLS connection needs.
#pragma once

#include <filesystem>
#include <string>

namespace karat {

// All in PEM. What is not needed stays empty.
struct TlsFiles {
  std::filesystem::path certificate;  // its own, followed by the rest of its chain
  std::filesystem::path key;
  std::filesystem::path authorities;  // who may have signed the other end's certificate
};

// The files' contents.
struct TlsMaterial {
  std::string certificate;
  std::string key;
  std::string authorities;
};

// Names the file that is wrong, or a key that is not the certificate's. The TLS libraries would only say that
// they cannot listen or connect.
TlsMaterial loadTls(const TlsFiles& files);

}  // namespace karat
