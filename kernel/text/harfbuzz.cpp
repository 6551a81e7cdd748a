#include "kernel/text/harfbuzz.h"

#include <dlfcn.h>

#include <cstdlib>

#include "kernel/base/error.h"

namespace karat {
namespace {

HarfBuzz loadHarfBuzz() {
  // The one variable that reaches into its OpenType shaper. No call overrides it.
  if (const char* options = std::getenv("HB_OPTIONS"); options && *options) {
    fail(ErrorCode::Fault, "HB_OPTIONS is set, and would change how text is shaped; unset it");
  }
  const auto found = [](void* address) {
    if (!address) fail(ErrorCode::Fault, "text needs HarfBuzz, which did not load: {}", dlerror());
    return address;
  };
  void* const library = found(dlopen("libharfbuzz.so.0", RTLD_LAZY | RTLD_LOCAL));
  HarfBuzz functions{};
#define KARAT_LOAD(name) \
  functions.name = reinterpret_cast<decltype(functions.name)>(found(dlsym(library, "hb_" #name)));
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
