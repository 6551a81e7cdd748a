// Little CMS, loaded when a picture first has a colour profile: KARAT_LCMS(cmsDoTransform)(...) calls that
// function.
#pragma once

#include <lcms2.h>

#include "kernel/base/shared_library.h"

namespace karat {

inline const SharedLibrary& littleCms() {
  static const SharedLibrary library("liblcms2.so.2", "colour profiles need Little CMS");
  return library;
}

#define KARAT_LCMS(name) KARAT_FUNCTION_IN(littleCms, name)

}  // namespace karat
