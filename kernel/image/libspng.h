// libspng, loaded when a PNG first does not suit the fast reader: KARAT_SPNG(spng_ctx_new)(...) calls that
// function.
#pragma once

#include <spng.h>

#include "kernel/base/shared_library.h"

namespace karat {

inline const SharedLibrary& libspng() {
  static const SharedLibrary library("libspng.so.0", "this kind of PNG needs libspng");
  return library;
}

#define KARAT_SPNG(name) KARAT_FUNCTION_IN(libspng, name)

}  // namespace karat
