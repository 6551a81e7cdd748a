// Libraries that few pictures need, loaded on first use: KARAT_LCMS(cmsDoTransform)(...) calls that function.
#pragma once

#include "kernel/base/shared_library.h"

namespace karat {

inline const SharedLibrary& littleCms() {
  static const SharedLibrary library("liblcms2.so.2", "colour profiles need Little CMS");
  return library;
}

inline const SharedLibrary& libspng() {
  static const SharedLibrary library("libspng.so.0", "this kind of PNG needs libspng");
  return library;
}

#define KARAT_LCMS(name) KARAT_FUNCTION_IN(littleCms, name)
#define KARAT_SPNG(name) KARAT_FUNCTION_IN(libspng, name)

}  // namespace karat
