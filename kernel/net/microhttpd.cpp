#include "kernel/net/microhttpd.h"

#include "kernel/base/shared_library.h"

namespace karat {

const Microhttpd& microhttpd() {
  static const Microhttpd loaded = [] {
    const SharedLibrary library("libmicrohttpd.so.12", "HTTP needs libmicrohttpd");
    Microhttpd functions{};
#define KARAT_LOAD(name) library.find(#name, functions.name);
    KARAT_MICROHTTPD_FUNCTIONS(KARAT_LOAD)
#undef KARAT_LOAD
    return functions;
  }();
  return loaded;
}

}  // namespace karat
