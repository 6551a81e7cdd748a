// Asserting on karat::Error.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "kernel/base/error.h"

namespace karat::test {

// EXPECT_THAT([&] { work(); }, FailsWith(ErrorCode::BadInput, "layers[0].z"));
inline auto FailsWith(ErrorCode code, const std::string& text) {
  return testing::Throws<Error>(testing::AllOf(testing::Property(&Error::code, code),
                                               testing::Property(&Error::what, testing::HasSubstr(text))));
}

}  // namespace karat::test
