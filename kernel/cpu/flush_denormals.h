#pragma once

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace karat {

// A channel that many layers leave out decays into denormals, which x86 can take a hundred cycles over.
// Flushing them is far too small a change to reach a byte.
class FlushDenormals {
#ifdef __x86_64__
 public:
  FlushDenormals() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~FlushDenormals() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace karat
