#include "kernel/text/harfbuzz.h"

#include <cstdlib>

#include "kernel/base/error.h"
#include "kernel/base/shared_library.h"

namespace karat {
namespace {

HarfBuzz loadHarfBuzz() {
  // The one variable that reaches into its OpenType shaper. No call overrides it.
  if (const char* options = std::getenv("HB_OPTIONS"); options && *options) {
    fail(ErrorCode::Fault, "HB_OPTIONS is set, and would change how text is shaped; unset it");
  }
  const SharedLibrary library("libharfbuzz.so.0", "text needs HarfBuzz");
  HarfBuzz functions{};
#define KARAT_LOAD(name) library.find("hb_" #name, functions.name);
  KARAT_HARFBUZZ_FUNCTIONS(KARAT_LOAD)
#undef KARAT_LOAD
  return functions;
}

}  // namespace

const HarfBuzz& hb() {
  static const HarfBuzz functions = loadHarfBuzz();
  return functions;
}

}  // namespace karat
