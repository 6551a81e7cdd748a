// All that Karat calls in Highway's shared library, which would bring the shared C++ library with it. The C
// library has already asked the processor, and in a virtual machine each question costs microseconds.
#include <hwy/targets.h>
#include <sys/platform/x86.h>

namespace hwy {
namespace {

int64_t targetsGiven = 0;

}  // namespace

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

int64_t SupportedTargets() {
  if (targetsGiven != 0) return targetsGiven;
  const bool sse4 = CPU_FEATURE_ACTIVE(SSE4_2) && CPU_FEATURE_ACTIVE(PCLMULQDQ) && CPU_FEATURE_ACTIVE(AES);
  const bool avx2 = sse4 && CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(BMI1) &&
                    CPU_FEATURE_ACTIVE(BMI2) && CPU_FEATURE_ACTIVE(FMA) && CPU_FEATURE_ACTIVE(F16C) &&
                    CPU_FEATURE_ACTIVE(LZCNT);
  const bool avx512 = avx2 && CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512VL) &&
                      CPU_FEATURE_ACTIVE(AVX512DQ) && CPU_FEATURE_ACTIVE(AVX512BW);
  return HWY_SCALAR | HWY_EMU128 | (sse4 ? HWY_SSE4 : 0) | (avx2 ? HWY_AVX2 : 0) | (avx512 ? HWY_AVX3 : 0);
}

void SetSupportedTargetsForTest(int64_t targets) {
  targetsGiven = targets;
  GetChosenTarget().DeInit();
}

}  // namespace hwy
