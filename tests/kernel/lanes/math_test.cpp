// The shared math that stands in for an instruction which only the CPU lane may use.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace karat::test {
namespace as_on_a_gpu {

using F = float;
using U = uint32_t;
using std::max;
using std::min;

F select(bool condition, F yes, F no) { return condition ? yes : no; }
U floatBitsToUint(F value) { return std::bit_cast<U>(value); }
F uintBitsToFloat(U bits) { return std::bit_cast<F>(bits); }
U toUint(F value) { return static_cast<U>(value); }

#define PIXEL_FN inline
#include "kernel/pixel/math.h"
#undef PIXEL_FN

}  // namespace as_on_a_gpu

namespace {

uint32_t wrongRoots(float from, float to, uint32_t step) {
  uint32_t wrong = 0;
  for (auto bits = std::bit_cast<uint32_t>(from); bits <= std::bit_cast<uint32_t>(to); bits += step) {
    const auto x = std::bit_cast<float>(bits);
    wrong += as_on_a_gpu::nearestRoot(x) != std::sqrt(x);
  }
  return wrong;
}

TEST(NearestRoot, EqualsTheProcessorsOwn) {
  EXPECT_EQ(wrongRoots(1, 4, 1), 0U);
  EXPECT_EQ(wrongRoots(0x1p-126F, 0x1.fffffep127F, 4099), 0U);
  EXPECT_EQ(as_on_a_gpu::nearestRoot(0), 0);
}

}  // namespace
}  // namespace karat::test
