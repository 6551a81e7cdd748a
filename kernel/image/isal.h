// ISA-L, loaded when something is first inflated: KARAT_ISAL(isal_inflate)(...) calls that function.
#pragma once

#include <isa-l/igzip_lib.h>

#include "kernel/base/shared_library.h"

namespace karat {

inline const SharedLibrary& isal() {
  static const SharedLibrary library("libisal.so.2", "compressed data needs ISA-L");
  return library;
}

#define KARAT_ISAL(name) KARAT_FUNCTION_IN(isal, name)

}  // namespace karat
