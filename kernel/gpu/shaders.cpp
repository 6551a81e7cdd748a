#include "kernel/gpu/shaders.h"

#include <initializer_list>

namespace karat {

std::span<const uint32_t> spirvOf(Shader shader, bool askForNearestEven) {
  static const std::initializer_list<uint32_t> kModules[] = {
#include "modules.inc"
  };
  const std::initializer_list<uint32_t>& words =
      kModules[2 * static_cast<size_t>(shader) + (askForNearestEven ? 1 : 0)];
  return {words.begin(), words.size()};
}

}  // namespace karat
