// Settings that come from the environment.
#pragma once

#include <strings.h>

#include <cstdlib>
#include <string>

#include "kernel/base/error.h"

namespace karat {

// Calls use(value), unless the variable is unset or empty. An Error from it is reported with the name.
template <typename Use>
void withVariable(const std::string& name, const Use& use) {
  const char* value = std::getenv(name.c_str());
  if (!value || !*value) return;
  try {
    use(std::string(value));
  } catch (const Error& error) {
    throw error.within(name);
  }
}

// A variable that turns something on or off.
inline bool parseSwitch(const std::string& text) {
  for (const char* word : {"1", "true", "yes", "on"}) {
    if (strcasecmp(text.c_str(), word) == 0) return true;
  }
  for (const char* word : {"0", "false", "no", "off"}) {
    if (strcasecmp(text.c_str(), word) == 0) return false;
  }
  fail(ErrorCode::BadInput, "\"{}\" is neither 1 nor 0", text);
}

}  // namespace karat
