// What the library's calls share, where the public types meet the engine's.
#pragma once

#include <cstdlib>
#include <string>

#include "clients/cpp/include/karat/error.h"
#include "clients/cpp/include/karat/frame.h"
#include "kernel/base/error.h"
#include "kernel/draw/frame.h"

namespace karat::api {

// Callers cannot name the engine's own exception.
template <typename Work>
auto withPublicErrors(const Work& work) {
  try {
    return work();
  } catch (const karat::Error& error) {
    throw Error(error.what());
  }
}

// An empty variable counts as unset.
inline std::string variableOr(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value && *value ? value : otherwise;
}

// Fails if the frame's bytes do not fit its size.
FrameView pixelsOf(const Frame& frame);

}  // namespace karat::api
