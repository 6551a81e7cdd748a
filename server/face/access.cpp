#include "server/face/access.h"

#include <strings.h>

#include <algorithm>

#include "kernel/base/error.h"
#include "kernel/net/secret.h"

namespace karat {

bool Access::admits(std::string_view authorization) const {
  if (tokens.empty()) return true;
  constexpr std::string_view kScheme = "Bearer ";
  if (authorization.size() < kScheme.size() ||
      strncasecmp(authorization.data(), kScheme.data(), kScheme.size()) != 0)
    return false;
  authorization.remove_prefix(
      std::min(authorization.find_first_not_of(' ', kScheme.size()), authorization.size()));
  return std::ranges::any_of(tokens,
                             [&](const std::string& token) { return equalsSecret(authorization, token); });
}

void Access::requireSafeToListenOn(const ListenAddress& address) const {
  if (!tls.authorities.empty() && tls.certificate.empty())
    fail(ErrorCode::BadInput, "--tls-client-ca needs --tls-cert and --tls-key");
  if (authenticates() || allowUnauthenticated || isLoopback(address.text())) return;
  fail(ErrorCode::BadInput,
       "refusing to listen on {} without authentication: set KARAT_TOKEN, or give --token-file or "
       "--tls-client-ca. To let in whoever can reach it, give --allow-unauthenticated or set "
       "KARAT_ALLOW_UNAUTHENTICATED=1",
       address.text());
}

}  // namespace karat
