// What the fuzzers call. Each runs under a request's limits of memory and time, as in a server, so a fuzzer's
// own limits catch what is not charged or cannot be cancelled. Each returns whether its input was accepted,
// and throws only for a finding.
#pragma once

#include <string_view>

namespace karat::test {

// Any bytes, as a scene in JSON or in binary. What is accepted must survive being written and read again.
bool fuzzValidation(std::string_view bytes);

// A binary Scene, at any size.
bool fuzzLowering(std::string_view bytes);

// The same, fitted into a small frame. Its pixels must not depend on how it is binned.
bool fuzzRendering(std::string_view bytes);

}  // namespace karat::test
