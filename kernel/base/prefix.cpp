#include "kernel/base/prefix.h"

#include <dlfcn.h>
#include <link.h>

namespace karat {
namespace {

std::filesystem::path fileOfThisCode() {
  Dl_info symbol{};
  void* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&fileOfThisCode), &symbol, &object, RTLD_DL_LINKMAP);
  // The loader has names for shared libraries, but none for the program.
  const char* library = object ? static_cast<link_map*>(object)->l_name : "";
  std::error_code ignored;
  return *library ? std::filesystem::canonical(library, ignored)
                  : std::filesystem::read_symlink("/proc/self/exe", ignored);
}

}  // namespace

const std::filesystem::path& installPrefix() {
  static const std::filesystem::path prefix = fileOfThisCode().parent_path().parent_path();
  return prefix;
}

}  // namespace karat
