// What the library throws.
#pragma once

#include <stdexcept>

namespace karat::api {

// Bad input or a fault. The message names the cause, and the file or field.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace karat::api
