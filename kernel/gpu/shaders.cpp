#include "kernel/gpu/shaders.h"

namespace karat {

std::span<const uint32_t> shadeSpirv(bool askForNearestEven) {
  static constexpr uint32_t kPlain[] =
#include "shade.inc"
      ;
  static constexpr uint32_t kNearestEven[] =
#include "shade_nearest_even.inc"
      ;
  if (askForNearestEven) return kNearestEven;
  return kPlain;
}

}  // namespace karat
