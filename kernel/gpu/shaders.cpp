#include "kernel/gpu/shaders.h"

namespace karat {

std::span<const uint32_t> spirvOf(Shader shader, bool askForNearestEven) {
  static constexpr uint32_t kPlain[] =
#include "plain.inc"
      ;
  static constexpr uint32_t kPlainNearestEven[] =
#include "plain_nearest_even.inc"
      ;
  static constexpr uint32_t kRich[] =
#include "rich.inc"
      ;
  static constexpr uint32_t kRichNearestEven[] =
#include "rich_nearest_even.inc"
      ;
  static constexpr uint32_t kDeep[] =
#include "deep.inc"
      ;
  static constexpr uint32_t kDeepNearestEven[] =
#include "deep_nearest_even.inc"
      ;
  static constexpr uint32_t kFilter[] =
#include "filter.inc"
      ;
  static constexpr uint32_t kFilterNearestEven[] =
#include "filter_nearest_even.inc"
      ;
  static constexpr uint32_t kEffect[] =
#include "effect.inc"
      ;
  static constexpr uint32_t kEffectNearestEven[] =
#include "effect_nearest_even.inc"
      ;
  static constexpr std::span<const uint32_t> kVariants[][2] = {{kPlain, kPlainNearestEven},
                                                               {kRich, kRichNearestEven},
                                                               {kDeep, kDeepNearestEven},
                                                               {kFilter, kFilterNearestEven},
                                                               {kEffect, kEffectNearestEven}};
  return kVariants[static_cast<size_t>(shader)][askForNearestEven ? 1 : 0];
}

}  // namespace karat
