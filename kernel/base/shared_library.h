// A library that is loaded on first use, so that commands which do not need it start sooner.
#pragma once

#include <dlfcn.h>

#include "kernel/base/error.h"

namespace karat {

// It stays loaded until the process ends.
class SharedLibrary {
 public:
  // `need` begins the error, as in "text needs HarfBuzz".
  SharedLibrary(const char* file, const char* need)
      : need_(need), library_(found(dlopen(file, RTLD_LAZY | RTLD_LOCAL))) {}

  // Also looks in the libraries that this one loaded.
  template <typename Function>
  void find(const char* name, Function*& function) const {
    function = reinterpret_cast<Function*>(found(dlsym(library_, name)));
  }

 private:
  void* found(void* address) const {
    if (!address) fail(ErrorCode::Fault, "{}, which did not load: {}", need_, dlerror());
    return address;
  }

  const char* need_;
  void* library_;
};

// The function `name` of the SharedLibrary that `library()` gives. Each place that uses it looks it up once.
#define KARAT_FUNCTION_IN(library, name)                                             \
  [] {                                                                               \
    static const auto kept = [] {                                                    \
      decltype(&::name) function = nullptr; /* NOLINT(bugprone-macro-parentheses) */ \
      (library)().find(#name, function);                                             \
      return function;                                                               \
    }();                                                                             \
    return kept;                                                                     \
  }()

}  // namespace karat
